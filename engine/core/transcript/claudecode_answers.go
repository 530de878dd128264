package transcript

import (
	"bytes"
	"strings"
)

func isAnswer(content value) bool {
	text := content.escaped()
	return bytes.HasPrefix(text, []byte("User has answered your question")) || bytes.HasPrefix(text, []byte("Your questions have been answered"))
}

// answers gives a message for each question of AskUserQuestion: the question,
// and on the next line what the user chose or wrote.
func (p *claudeCode) answers(details, content value) {
	if !details.get("answers").isObject() {
		pairs := strings.Split(content.text(), `"="`)
		for i := 1; i < len(pairs); i++ {
			answer, _, _ := strings.Cut(pairs[i], `"`)
			p.say(User, pairs[i-1][strings.LastIndexByte(pairs[i-1], '"')+1:]+"\n"+answer)
		}
		return
	}
	for question, answer := range details.get("answers").fields() {
		notes := details.get("annotations", string(question.escaped()), "notes").text()
		chosen := describeChoice(details.get("questions"), question, textOf(answer))
		if notes != "" && notes != chosen {
			chosen += "\n" + notes
		}
		p.say(User, question.text()+"\n"+chosen)
	}
}

// describeChoice adds what the chosen options stood for, as a label such as "Both" says little.
func describeChoice(questions, question value, answer string) string {
	var lines []string
	rest := ", " + answer + ", "
	for asked := range questions.items() {
		if !bytes.Equal(asked.get("question").escaped(), question.escaped()) {
			continue
		}
		for option := range asked.get("options").items() {
			label := option.get("label").text()
			before, after, chosen := strings.Cut(rest, ", "+label+", ")
			if !chosen {
				continue
			}
			rest = before + ", " + after
			line := strings.TrimSpace(strings.TrimSuffix(label, "(Recommended)"))
			if description := option.get("description").text(); description != "" {
				line += ": " + description
			}
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, strings.Trim(rest, ", ")), "\n"))
}
