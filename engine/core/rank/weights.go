package rank

// A score is a share of the query: a memory whose statement holds every term
// once scores about 1. The weights are round numbers from the middle of
// wide plateaus: docs/search.md says what they were measured on.

// How much a term of the query counts, beside its rarity.
const (
	// fillerEmphasis keeps words such as "way" from deciding an order.
	fillerEmphasis = 0.25
	// characterEmphasis is low because each character comes with two bigrams.
	characterEmphasis = 0.25
	// absentEmphasis is for a word that nothing holds, which is rare only because it is the asker's own.
	absentEmphasis = 0.6
	// strayBigramEmphasis lowers that again for a bigram, which most likely straddles two words.
	strayBigramEmphasis = 0.4
	// relatedShare is how far the holders of its synonyms make a word common.
	relatedShare = 0.2
	// unseenDocuments keeps a word that every document of a tiny store holds from counting for nothing.
	unseenDocuments = 5.0
)

// How surely one term stands for another.
const (
	formStrength    = 0.8
	typoStrength    = 0.7
	synonymStrength = 0.6
	// rootStrength and elsewhereStrength only choose which documents are read.
	rootStrength      = 0.4
	elsewhereStrength = 0.7
)

// BM25 over the fields of a memory, the statement's weight being 1.
const (
	// saturation and lengthEffect are k1 and b, a little low because statements are short.
	saturation   = 1.0
	lengthEffect = 0.5
	// statementTerms stands in for the average length, so that no source has to know it.
	statementTerms = 18.0
	reasonWeight   = 0.8
	anchorWeight   = 0.6
	contextWeight  = 0.5
	// restatementWeight is low because restatements repeat most of the statement's terms.
	restatementWeight = 0.45
	// questionWeight is lowest, as one question leads to many memories.
	questionWeight = 0.2
)

// What is added to that.
const (
	// closeTerms is the widest gap at which two words still read as a phrase.
	closeTerms       = 5
	closenessWeight  = 0.3
	similarityWeight = 0.3
	// meaningWeight lets a neighbour outrank a weak match of words, but not a full one.
	meaningWeight = 0.8
	// dateWeight lets half a match on the day asked for draw level with a full one on another.
	dateWeight = 0.5
	// A time outside the span asked for fits at most nearDateFit, and fades over so many days.
	nearDateFit = 0.8
	daysBefore  = 2.0
	daysAfter   = 7.0
	// earlierYearFit makes "in March" mean the latest March first.
	earlierYearFit = 0.9
)

// Shares of a memory's match that its standing adds or takes. They settle near ties only.
const (
	recencyWeight     = 0.05
	recencyDays       = 60.0
	repeatWeight      = 0.06
	enoughRepeats     = 6
	reasonGivenWeight = 0.07
	pinWeight         = 0.15
	// pastPenalty exceeds replacedPenalty, so that a memory comes before the one that it replaced.
	pastPenalty     = 0.4
	replacedPenalty = 0.2
)

// A chat scores by its best sentence or two, and by the exchange around them.
const (
	narrowTerms         = 12.0
	narrowWeight        = 0.5
	wideTerms           = 70.0
	wideWeight          = 0.4
	windowSaturation    = 0.8
	chatClosenessWeight = 0.5
	// chatDateWeight is higher than dateWeight, because a chat is remembered by its day.
	chatDateWeight = 0.8
)

// What a result must reach to be shown.
const (
	// floor and loneWordFloor are shares of the query that a memory holds.
	floor         = 0.16
	loneWordFloor = 0.27
	// chatFloor is lower, since chats are where one looks when memories gave nothing.
	chatFloor     = 0.1
	nearnessFloor = 0.35
	// sameSimilarity is below the threshold for folding: leaving out a result loses less than folding a memory.
	sameSimilarity = 0.7
)

// What a memory must reach to be brought unasked.
const (
	// questionBearing is for a question that stands alone, and orderBearing for any other prompt.
	questionBearing = 0.28
	orderBearing    = 1.1
	// orderCloseness asks such a prompt to share phrases, since a long one shares rare words by chance.
	orderCloseness = 0.1
	// shortPromptWords is two words that nearly no other memory holds.
	shortPromptWords = 1.6
	// runnerUpShare of the best score keeps a good memory from bringing lesser ones along.
	runnerUpShare   = 0.75
	routineEmphasis = 0.5
	// asideStrength is for a word that stands only in a memory's lesser fields.
	asideStrength = 0.5
)
