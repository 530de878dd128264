// Package madeup makes up secrets for tests. They are drawn when a test runs, so
// that the repository holds nothing that looks like one.
package madeup

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Kind is a kind of secret.
type Kind struct {
	// Shape is the secret, with {a20} for twenty characters of an alphabet.
	Shape string
	// Places are texts with a %s where people would write it.
	Places []string
	// Labelled is set if only the words around it tell it from a hash or a word.
	Labelled bool
}

// Kinds lists every kind, always in the same order.
func Kinds() (kinds []Kind) {
	for _, shape := range selfEvident {
		kinds = append(kinds, Kind{shape, anywhere, false})
	}
	for _, shape := range slices.Sorted(maps.Keys(labelled)) {
		kinds = append(kinds, Kind{shape, labelled[shape], true})
	}
	return kinds
}

// selfEvident are kinds that must go wherever they stand.
var selfEvident = []string{
	"sk-ant-api03-{u93}AA", "sk-proj-{u74}", "sk-{a48}", "ghp_{a36}", "github_pat_{a22}_{a59}", "glpat-{u20}",
	"xoxb-{d12}-{d12}-{a24}", "AKIA{B16}", "AIza{u35}", "sk_live_{a24}", "whsec_{a32}", "npm_{a36}", "pypi-{u90}",
	"hf_{l34}", "SG.{u22}.{u43}", "shpat_{h32}", "dop_v1_{h64}", "dapi{h32}", "eyJ{u33}.eyJ{u60}.{u43}",
	"{d10}:AA{u33}", "SK{h32}", "key-{h32}", "hvs.{u90}", "LTAI{a20}", "{b40}", "{b86}==",
	"-----BEGIN RSA PRIVATE KEY-----\n{b64}\n{b64}\n{b20}==\n-----END RSA PRIVATE KEY-----",
	`-----BEGIN OPENSSH PRIVATE KEY-----\n{b70}\n{b70}`,
	// No rule names the issuers of these.
	"zq_{a32}", "acme-live-{u40}", "tok_{h40}", "v2.{a40}", "{a32}", "{B32}", "{m40}", "{u43}",
}

var anywhere = []string{
	"We decided to call the billing API with %s because the old account is closed.", "调用接口时用%s就可以了。",
	"client := New(\"%s\")", "Rotate %s", "config/%s/settings.json", "https://api.example.com/v1/items?x=%s&page=2",
}

// labelled are kinds that look like a hash or a word, and go by their label.
var labelled = map[string][]string{
	"{h32}":                     keyPlaces,
	"{h40}":                     keyPlaces,
	"{h64}":                     keyPlaces,
	"{h8}-{h4}-{h4}-{h4}-{h12}": keyPlaces,
	"{a16}":                     keyPlaces,
	"{m20}":                     keyPlaces,
	"{p14}":                     passwordPlaces,
	"{a10}":                     passwordPlaces,
	"Harbor{d4}!":               passwordPlaces,
	"{d8}":                      passwordPlaces,
	"plum{w5}":                  passwordPlaces,
}

var keyPlaces = []string{
	"DD_API_KEY=%s", "Authorization: Bearer %s", "X-Api-Key: %s", `{"client_secret": "%s"}`, "The API key for the weather service is %s.",
	"https://example.com/hook?access_token=%s&x=1", "接口的密钥是%s，不要外传。", "deploy --token %s", "Use the token %s for staging.",
	"https://%s@git.example.com/shop.git", "appSecret 为 %s", "https://hooks.slack.com/services/T01/B02/%s",
}

var passwordPlaces = []string{
	"The password is %s.", "密码是%s，请保密。", "amqp://app:%s@mq.example/shop", "DB_PASSWORD=%s", "password: %s",
	"The admin password for staging is %s and it expires in May.", "資料庫密碼改為 %s", "mysql -uroot -p%s shop", `login(password="%s")`,
}

// Draw makes up a secret of a shape.
func Draw(r *rand.Rand, shape string) string {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const alnum = lower + upper + digits
	alphabets := map[rune]string{
		'a': alnum, 'u': alnum + "_-", 'b': alnum + "+/", 'p': alnum + "!#$%^&*", 'h': digits + "abcdef",
		'd': digits, 'B': upper + "234567", 'l': lower + upper, 'm': lower + digits, 'w': lower,
	}
	before, rest, found := strings.Cut(shape, "{")
	if !found {
		return shape
	}
	var name rune
	var length int
	_, _ = fmt.Sscanf(rest, "%c%d", &name, &length)
	part := make([]byte, length)
	for i := range part {
		part[i] = alphabets[name][r.IntN(len(alphabets[name]))]
	}
	_, rest, _ = strings.Cut(rest, "}")
	return before + string(part) + Draw(r, rest)
}

// Leaks reports whether any twelve characters of the secret in a row, or all of a shorter one, remain.
// The lines that open and close a private key are no secret.
func Leaks(text, secret string) bool {
	if parts := strings.Split(secret, "-----"); len(parts) > 2 {
		secret = parts[2]
	}
	length := min(len(secret), 12)
	for i := 0; i+length <= len(secret); i++ {
		if strings.Contains(text, secret[i:i+length]) {
			return true
		}
	}
	return false
}
