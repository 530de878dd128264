package text

// stopWord is what baseForm returns for a word that says nothing of a topic.
const stopWord = "-"

// baseForm returns the word to stem in place of an irregular form, stopWord, or
// "" for any other word. It is a switch because a map would be built at start-up.
func baseForm(word []byte) string {
	switch string(word) {
	case "a", "about", "above", "after", "again", "all", "also", "am", "an", "and", "any", "anything", "are",
		"as", "at", "be", "because", "been", "before", "being", "below", "between", "both", "but", "by", "can",
		"could", "did", "do", "does", "doing", "during", "each", "either", "else", "for", "from", "further",
		"had", "has", "have", "having", "he", "her", "here", "hers", "herself", "him", "himself", "his", "how",
		"i", "if", "in", "into", "is", "it", "its", "itself", "just", "me", "might", "more", "most", "much",
		"must", "my", "myself", "no", "nor", "not", "of", "on", "once", "or", "other", "our", "ours",
		"ourselves", "over", "own", "same", "shall", "she", "should", "so", "some", "something", "such", "than",
		"that", "the", "their", "theirs", "them", "themselves", "then", "there", "these", "they", "this",
		"those", "though", "through", "to", "too", "under", "until", "upon", "us", "very", "was", "we", "were",
		"what", "when", "where", "whether", "which", "while", "who", "whom", "whose", "why", "will", "with",
		"would", "yet", "you", "your", "yours", "yourself":
		return stopWord
	case "became":
		return "become"
	case "began", "begun":
		return "begin"
	case "bound":
		return "bind"
	case "broke", "broken":
		return "break"
	case "brought":
		return "bring"
	case "built":
		return "build"
	case "bought":
		return "buy"
	case "caught":
		return "catch"
	case "children":
		return "child"
	case "chose", "chosen", "choice", "choices":
		return "choose"
	case "came":
		return "come"
	case "decision", "decisions":
		return "decide"
	case "drew", "drawn":
		return "draw"
	case "drove", "driven":
		return "drive"
	case "ate", "eaten":
		return "eat"
	case "failure", "failures":
		return "fail"
	case "fell", "fallen":
		return "fall"
	case "fed":
		return "feed"
	case "felt":
		return "feel"
	case "fought":
		return "fight"
	case "found":
		return "find"
	case "flew", "flown":
		return "fly"
	case "feet":
		return "foot"
	case "forgot", "forgotten":
		return "forget"
	case "froze", "frozen":
		return "freeze"
	case "got", "gotten":
		return "get"
	case "gave", "given":
		return "give"
	case "went", "gone", "goes":
		return "go"
	case "grew", "grown":
		return "grow"
	case "hung":
		return "hang"
	case "heard":
		return "hear"
	case "hid", "hidden":
		return "hide"
	case "held":
		return "hold"
	case "indices":
		return "index"
	case "kept":
		return "keep"
	case "knew", "known":
		return "know"
	case "led":
		return "lead"
	case "learnt":
		return "learn"
	case "lost":
		return "lose"
	case "made":
		return "make"
	case "men":
		return "man"
	case "meant":
		return "mean"
	case "met":
		return "meet"
	case "mice":
		return "mouse"
	case "overrode", "overridden":
		return "override"
	case "overwrote", "overwritten":
		return "overwrite"
	case "paid":
		return "pay"
	case "people":
		return "person"
	case "rebuilt":
		return "rebuild"
	case "rewrote", "rewritten":
		return "rewrite"
	case "rode", "ridden":
		return "ride"
	case "ran":
		return "run"
	case "said":
		return "say"
	case "saw", "seen":
		return "see"
	case "sold":
		return "sell"
	case "sent":
		return "send"
	case "shot":
		return "shoot"
	case "shown":
		return "show"
	case "sang", "sung":
		return "sing"
	case "sat":
		return "sit"
	case "slept":
		return "sleep"
	case "spoke", "spoken":
		return "speak"
	case "spent":
		return "spend"
	case "stood":
		return "stand"
	case "stole", "stolen":
		return "steal"
	case "stuck":
		return "stick"
	case "swam":
		return "swim"
	case "took", "taken":
		return "take"
	case "taught":
		return "teach"
	case "told":
		return "tell"
	case "thought":
		return "think"
	case "threw", "thrown":
		return "throw"
	case "understood":
		return "understand"
	case "woke":
		return "wake"
	case "wore", "worn":
		return "wear"
	case "won":
		return "win"
	case "women":
		return "woman"
	case "wrote", "written":
		return "write"
	case "colour", "colours":
		return "color"
	case "favourite", "favourites":
		return "favorite"
	case "licence", "licences":
		return "license"
	case "analyse", "analysed", "analysis":
		return "analyze"
	}
	return ""
}
