package reconcile

import (
	"slices"
	"strconv"
	"strings"
)

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// splitNumber cuts a chunk such as "1,000", "3.11" or "30s" into its number and
// its unit. A hash or a name that starts with a digit has no number.
func splitNumber(chunk string) (digits, suffix string) {
	if len(chunk) > 1 && chunk[0] == 'v' && isDigit(chunk[1]) {
		chunk = chunk[1:]
	}
	suffix = strings.TrimLeft(chunk, "0123456789.,")
	digits = strings.ReplaceAll(chunk[:len(chunk)-len(suffix)], ",", "")
	if strings.ContainsAny(suffix, "0123456789_./") {
		return "", ""
	}
	return digits, strings.TrimPrefix(suffix, "-")
}

// englishNumber returns the digits of a number word. "One" is left out, as it is mostly a pronoun.
func englishNumber(word string) string {
	small := []string{"zero", "", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen"}
	tens := []string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred"}
	if i := slices.Index(small, word); i >= 0 && word != "" {
		return strconv.Itoa(i)
	}
	if i := slices.Index(tens, word); i >= 0 {
		return strconv.Itoa(20 + 10*i)
	}
	return ""
}

// hanNumber reads a number in Chinese numerals at start, if there is one.
func hanNumber(s string, start int) (digits string, end int) {
	const size = len("一")
	total, digit := 0, 0
	for end = start; end+size <= len(s) && end-start < 8*size; end += size {
		character := s[end : end+size]
		if i := strings.Index("零一二三四五六七八九两", character); i >= 0 {
			if digit = i / size; character == "两" {
				digit = 2
			}
		} else if i := strings.Index("十百千", character); i >= 0 {
			total, digit = total+max(digit, 1)*[]int{10, 100, 1000}[i/size], 0
		} else if character == "万" && end > start {
			total, digit = (total+digit)*10000, 0
		} else {
			break
		}
	}
	// Alone, 一 is mostly an article or a part of a word.
	counts := slices.ContainsFunc([]string{"秒", "分钟", "小时", "天", "周", "个月"}, func(u string) bool { return strings.HasPrefix(s[end:], u) })
	if end == start || s[start:end] == "一" && !counts {
		return "", start
	}
	return strconv.Itoa(total + digit), end
}
