package extract

import (
	"strconv"
	"strings"

	"claude-mem/engine/core/extract/model"
	"claude-mem/engine/core/extract/prose"
)

// option is one of the alternatives that a message offers: statements first to end.
type option struct{ first, end int }

// replyBytes is more than it takes to pick an option.
const replyBytes = 160

// applyChoices finds replies such as "yes, do the second", keeps the option that
// was meant, and rejects the others.
func (x *extraction) applyChoices() {
	for n := 1; n < len(x.Passages); n++ {
		offer, reply := &x.Passages[n-1], &x.Passages[n]
		if reply.Channel != prose.Typed || offer.Channel != prose.Answer ||
			x.Statements[reply.Start].Asks() || reply.Cues.Has(prose.Hedge|prose.Muse) || reply.End-reply.Start > briefPassage ||
			!offer.Cues.Has(prose.Option) && !reply.Cues.Has(prose.Option|prose.Decide) && offer.End-offer.Start > 3*briefPassage {
			continue
		}
		options := x.options(offer)
		if options == nil {
			continue
		}
		text := opener(x.Messages[reply.Message].Text, &x.Statements[reply.Start])
		if len(text) > replyBytes {
			continue
		}
		picked := pick(text, len(options))
		if picked == 0 {
			continue
		}
		for k, o := range options {
			for i := o.first; i < o.end; i++ {
				if k+1 != picked {
					x.reject(i)
				}
			}
		}
		// A reply that only points at an option means nothing by itself.
		if x.Statements[reply.Start].Number == 0 {
			x.reject(reply.Start)
		}
		if !x.Turns[reply.Turn+1].Asked.Has(prose.Revert | prose.Retract) {
			x.choose(options[picked-1].first)
		}
	}
}

// opener returns the part of a reply that may pick an option: its first clause that
// names one, so that a reason such as "we don't want a queue" is not taken for a refusal.
func opener(reply string, first *prose.Statement) string {
	if first.Number > 0 && !strings.Contains(strings.TrimSpace(reply), "\n") {
		return strconv.Itoa(first.Number)
	}
	const anyOptions = 4
	for end, r := range reply[:min(len(reply), replyBytes)] {
		if strings.ContainsRune(",.;，。；", r) && pick(reply[:end], anyOptions) > 0 && pick(reply[end:min(len(reply), end+replyBytes)], anyOptions) == 0 {
			return reply[:end]
		}
	}
	return reply
}

// choose keeps the option that statement i opens. Many a choice is only about
// what to do next, so in a long chat the model has to find some worth in it too.
func (x *extraction) choose(i int) {
	const plausible = 0.4
	if v := x.verdicts[i]; len(x.Statements) > 2*briefChat && v[model.Keep]+v[model.Trap] < plausible {
		return
	}
	x.declare(i)
	x.rulings[i] = chosen
	if j := i + 1; x.SameBlock(i, j) || x.Beside(i, j) && x.Statements[i].Form == prose.Heading {
		x.declare(j)
	}
}

// options returns the last run of labelled, numbered or else bulleted alternatives in a passage.
func (x *extraction) options(p *prose.Passage) []option {
	for _, opens := range [...]func(*prose.Statement) bool{
		func(s *prose.Statement) bool {
			text := plain(s.Text)
			return s.Opening.Has(prose.Option) && dropLabel(text) != text
		},
		func(s *prose.Statement) bool { return s.Number > 0 && !s.Nested },
		func(s *prose.Statement) bool { return s.Form == prose.Bullet && !s.Nested },
	} {
		var found []option
		for i := p.Start; i < p.End; i++ {
			s, n := &x.Statements[i], len(found)
			switch {
			case opens(s) && (s.Block == i || s.Opening.Has(prose.Option)):
				if s.Number == 1 {
					found = nil
				}
				found = append(found, option{i, i + 1})
			case n > 0 && found[n-1].end == i && (s.Block != i || s.Nested || s.Heading == found[n-1].first):
				found[n-1].end++
			}
		}
		if len(found) > 1 {
			return found
		}
	}
	return nil
}

// pick returns which of so many options a reply names, counted from 1. It
// returns 0 if the reply names none or several, or turns one down.
func pick(reply string, options int) int {
	reply, _, _ = strings.Cut(strings.ToLower(reply), "because")
	words := " " + strings.Join(strings.FieldsFunc(reply, func(r rune) bool { return strings.ContainsRune(" \n,.!#()，。！", r) }), " ") + " "
	for _, doubt := range [...]string{" not ", " don't ", " skip ", " both ", " all ", " explain ", " more ", "不要", "不用", "都"} {
		if strings.Contains(words, doubt) {
			return 0
		}
	}
	picked := 0
	for n, names := range [...][4]string{{"first", "1", "a", "一"}, {"second", "2", "b", "二"}, {"third", "3", "c", "三"}, {"fourth", "4", "d", "四"}} {
		ordinal, digit, letter, chinese := names[0], names[1], names[2], names[3]
		named := words == " "+digit+" " || words == " "+letter+" "
		for _, phrase := range [...]string{
			"the " + ordinal + " ", " " + ordinal + " one ", " " + ordinal + " option ", "option " + digit + " ", "option " + letter + " ",
			"with " + digit + " ", "do " + digit + " ", "number " + digit + " ", "approach " + digit + " ", " " + digit + " please ",
			"第" + chinese, "第" + digit, "方案" + chinese, "方案" + digit, "方案" + letter, "方案 " + digit, "方案 " + letter, "选" + digit, "選" + digit,
		} {
			named = named || strings.Contains(words, phrase)
		}
		named = named || strings.HasSuffix(words, "with "+letter+" ") || n == 0 && strings.Contains(words, "the former") ||
			n+1 == options && (strings.Contains(words, "the latter") || strings.Contains(words, "the last one") || strings.Contains(words, "后者") || strings.Contains(words, "後者"))
		if named && (picked != 0 || n >= options) {
			return 0
		}
		if named {
			picked = n + 1
		}
	}
	return picked
}
