package text

import "unicode/utf8"

// isCJK reports whether r belongs to a script that is cut into bigrams.
func isCJK(r rune) bool {
	return isHan(r) || r >= 0x3041 && r <= 0x30ff && r != '・' || r >= 0xac00 && r <= 0xd7a3
}

func isHan(r rune) bool {
	return r >= 0x3400 && r <= 0x9fff || r >= 0xf900 && r <= 0xfaff || r >= 0x20000 && r <= 0x323af
}

// cjk emits the bigrams of the run that starts at s[start], and returns where it ends.
func (sc *scanner) cjk(s string, start int) int {
	var characters []string
	end := start
	for end < len(s) {
		r, size := utf8.DecodeRuneInString(s[end:])
		if !isCJK(r) {
			break
		}
		characters = append(characters, simplify(s[end:end+size]))
		end += size
	}
	// Stop words cut the run into phrases, so that no bigram straddles one.
	from := 0
	for i := 0; i < len(characters); {
		length := stopLength(characters[i:])
		if length == 0 {
			i++
			continue
		}
		start = sc.phrase(characters[from:i], start)
		for _, character := range characters[i : i+length] {
			start += len(character)
		}
		i += length
		from = i
	}
	sc.phrase(characters[from:], start)
	return end
}

// phrase emits the terms of characters, which start at offset, and returns where they end.
func (sc *scanner) phrase(characters []string, offset int) int {
	for i, character := range characters {
		sc.term = append(sc.term[:0], character...)
		if len(characters) == 1 {
			sc.emit(Token{Term: sc.term, Offset: offset, Shape: Bigram})
		} else if r, _ := utf8.DecodeRuneInString(character); isHan(r) {
			sc.emit(Token{Term: sc.term, Offset: offset, Shape: Character})
		}
		if i+1 < len(characters) {
			sc.term = append(sc.term, characters[i+1]...)
			sc.emit(Token{Term: sc.term, Offset: offset, Shape: Bigram})
		}
		offset += len(character)
	}
	return offset
}

// stopLength returns how many characters a stop word at the start takes, or 0.
func stopLength(characters []string) int {
	if len(characters) > 2 && characters[0] == "为" && characters[1] == "什" && characters[2] == "么" {
		return 3
	}
	if len(characters) > 1 {
		switch characters[0] + characters[1] {
		case "什么", "怎么", "怎样", "如何", "为何", "哪些", "哪个", "哪里", "是否", "我们", "你们", "他们", "这个", "那个",
			"这些", "那些", "这样", "那样", "一个", "一下", "因为", "所以", "但是", "可以", "应该", "已经", "还是", "或者":
			return 2
		}
	}
	switch characters[0] {
	case "的", "了", "吗", "呢", "吧", "啊", "是", "我", "你", "它", "把", "被", "の", "を", "は":
		return 1
	}
	return 0
}
