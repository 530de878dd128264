package transcript

import "strings"

// mayHoldMarker is a quick test on undecoded JSON, where "<" may be escaped.
func mayHoldMarker(v value) bool { return v.holds(Marker[1:]) }

// splitRecalled separates our own output from the text around it. Output that
// was cut off before its closing tag runs to the end of the text.
func splitRecalled(text string) (ours, rest string) {
	if !strings.Contains(text, Marker) {
		return "", text
	}
	var inside, outside strings.Builder
	for {
		start := strings.Index(text, Marker)
		if start < 0 {
			return inside.String(), outside.String() + text
		}
		end := len(text)
		if i := strings.Index(text[start:], "</"+Marker[1:]); i >= 0 {
			end = start + i + max(1, strings.IndexByte(text[start+i:], '>')+1)
		} else if strings.HasSuffix(text[:start], "`") {
			// The tag is being talked about, in a code span.
			return inside.String(), outside.String() + text
		} else if i := strings.Index(text[start:], "</system-reminder>"); i >= 0 {
			end = start + i
		}
		outside.WriteString(text[:start])
		inside.WriteString(text[start:end] + "\n")
		text = text[end:]
	}
}

// element is a span such as <name attribute="x">body</name>.
type element struct{ name, body string }

// cutTags takes the elements with the wanted names out of a text.
func cutTags(text string, wanted func(name string) bool) (rest string, cut []element) {
	var kept strings.Builder
	var unclosed map[string]bool
	from := 0
	for i := 0; ; {
		n := strings.IndexByte(text[i:], '<')
		if n < 0 {
			break
		}
		start := i + n
		for i = start + 1; i < len(text) && (isWordByte(text[i]) || text[i] == '-'); {
			i++
		}
		name := text[start+1 : i]
		if !wanted(name) || unclosed[name] {
			continue
		}
		inner, after, closed := strings.Cut(text[i:], "</"+name+">")
		if !closed {
			if unclosed == nil {
				unclosed = map[string]bool{}
			}
			unclosed[name] = true
			continue
		}
		_, body, _ := strings.Cut(inner, ">")
		cut = append(cut, element{name, body})
		kept.WriteString(text[from:start])
		i = len(text) - len(after)
		from = i
	}
	if from == 0 {
		return text, nil
	}
	return kept.String() + text[from:], cut
}

// tagBody returns what stands between the first <name> and the last </name>.
func tagBody(text, name string) string {
	_, body, _ := strings.Cut(text, "<"+name+">")
	return body[:max(0, strings.LastIndex(body, "</"+name+">"))]
}

func isReminder(name string) bool { return name == "system-reminder" }

// isOurTool knows our MCP tools under whatever name the server was registered.
func isOurTool(name string) bool {
	name = name[strings.LastIndexAny(name, "_:./")+1:]
	return name == "Memory" || name == "SearchMemory" || name == "GetContext" || name == "SaveChat"
}
