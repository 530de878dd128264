package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	chinesePasswords = "密码 密碼 口令 暗号 パスワード"
	chineseTokens    = "密钥 密鑰 秘钥 秘鑰 金鑰 私钥 私鑰 令牌 權杖 凭证 憑證 凭据 授权码 授權碼"
	// chineseLinks tie a label to its value, as "is" and "set to" do.
	chineseLinks = "是 为 為 成 用 填 叫 ： : = は"
	// chineseReach is how many characters may stand between a label and its value.
	chineseReach = 12
)

// chineseLabels finds the secrets that Chinese prose names.
func (f *finder) chineseLabels() {
	for i := 0; i < len(f.text); i++ {
		// These are the first bytes of the labels above.
		if c := f.text[i]; c < 0xe3 || c > 0xe9 {
			continue
		}
		switch r, _ := utf8.DecodeRuneInString(f.text[i:]); r {
		case '密', '口', '暗', 'パ', '秘', '金', '私', '令', '權', '凭', '憑', '授':
			if name := leading(f.text[i:], chinesePasswords); name != "" {
				f.saidInChinese(passwordLabel, i+len(name))
				f.saidBeforeInChinese(i)
			} else if name := leading(f.text[i:], chineseTokens); name != "" {
				f.saidInChinese(tokenLabel, i+len(name))
				f.saidBeforeInChinese(i)
			}
		}
	}
}

// saidInChinese looks for a value shortly after a label, which may be English.
func (f *finder) saidInChinese(kind label, labelEnd int) {
	linked := false
	for i, n := labelEnd, 0; i < len(f.text) && n < chineseReach; n++ {
		i = skip(f.text, i, func(c byte) bool { return isBlank(c) || c == '*' && i == labelEnd })
		if link := leading(f.text[i:], chineseLinks); link != "" {
			linked, i = true, i+len(link)
			if kind == passwordLabel && n == 0 && f.hanPassword(i) {
				return
			}
			n--
			continue
		}
		if v := f.valueAt(i); v.text != "" {
			// In "密码是 X 加密的" the word describes the password.
			describes := leading(f.text[skip(f.text, v.next, isBlank):], "加密 哈希 雜湊 散列 编码 編碼 格式 算法 类型 類型 字段 欄位 的 存 保存 来 來 做 进行 進行 生成 管理 位 个 個 提供 里 中") != ""
			following, _ := utf8.DecodeRuneInString(f.text[skip(f.text, v.next, isBlank):])
			alone := !describes && f.endsClause(v.next) && (linked || n == 0 && !unicode.IsLetter(following))
			if f.addIf(v, isOpaque(v.text) || (linked || n <= 2) && v.fits(kind, alone)) {
				return
			}
			linked, i = false, v.next
			continue
		}
		r, size := utf8.DecodeRuneInString(f.text[i:])
		if !unicode.IsLetter(r) {
			return
		}
		linked, i = false, i+size
	}
}

// hanPassword finds a password in Chinese characters: a few that end the clause
// and hold none of the words with which a sentence describes a password.
func (f *finder) hanPassword(start int) bool {
	rest := window(f.text, start, 3*chineseReach)
	length := lengthUntil(rest, func(r rune) bool { return !unicode.Is(unicode.Han, r) })
	word := rest[:length]
	if characters := utf8.RuneCountInString(word); characters < 3 || characters > 8 ||
		strings.ContainsAny(word, "的了吗嗎呢不否没沒在从從由用被把和或空错錯对對必可需要什啥多哪这這那个個密码碼文存随隨默认認预預设設环環变變过過动動一同样樣敏感位符串值项項") {
		return false
	}
	end := start + length
	if v := f.valueAt(end); v.text != "" {
		if v.start != end || !all(v.text, isDigit) {
			return false
		}
		end = v.end
	}
	f.add(start, end)
	return true
}

// saidBeforeInChinese handles "用 X 作为密码".
func (f *finder) saidBeforeInChinese(labelStart int) {
	from := max(0, labelStart-3*chineseReach)
	before := f.text[from:labelStart]
	for link := range strings.SplitSeq("作为 作為 当作 當作 就是", " ") {
		if i := strings.LastIndex(before, link); i >= 0 {
			v := f.valueAt(skipBack(f.text, skipBack(f.text, from+i, isBlank), isGraphic))
			f.addIf(v, isOpaque(v.text) || isPasswordLike(v.text))
		}
	}
}
