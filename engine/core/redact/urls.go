package redact

import "strings"

// maxCredentials bounds the user name and password of a URL together.
const maxCredentials = 512

// urls finds the credentials in URLs and connection strings, and the part of a
// webhook's address that authorises its caller.
func (f *finder) urls() {
	for i := 0; ; {
		next := strings.Index(f.text[i:], "://")
		if next < 0 {
			break
		}
		i += next + len("://")
		rest := window(f.text, i, maxCredentials)
		rest = rest[:skip(rest, 0, isURL)]
		f.userInfo(i, rest)
		f.webhook(i, rest)
	}
	f.bareCredentials()
}

func isURL(c byte) bool { return c > ' ' && c != '"' && c != '`' }

func (f *finder) userInfo(start int, url string) {
	first := strings.IndexByte(url, '@')
	if first < 0 {
		return
	}
	// People paste passwords unescaped, so the host follows the last @ before the path.
	hostEnd := skip(url, first, func(c byte) bool { return c != '/' && c != ',' && c <= '~' })
	if later := strings.IndexByte(url[hostEnd:], '@'); later > 1 && !strings.ContainsAny(url[first:hostEnd+later], ".:,") && url[hostEnd+later-1] != '/' {
		hostEnd += later + 1
	}
	info := url[:strings.LastIndexByte(url[:hostEnd], '@')]
	user, password, paired := strings.Cut(info, ":")
	port := skip(password, 0, isDigit)
	switch {
	case strings.ContainsAny(user, "/?#[") || port > 0 && oneOf(at(password, port), "/?,)"):
		// The @ is in a path or a query.
	case paired && !isStandIn(password):
		f.add(start+len(user)+1, start+len(info))
	case !paired && isOpaque(user):
		f.add(start, start+len(user))
	}
}

func (f *finder) webhook(start int, url string) {
	path := leading(url, "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ "+
		"discord.com/api/webhooks/ discordapp.com/api/webhooks/ hooks.zapier.com/hooks/catch/ "+
		"open.feishu.cn/open-apis/bot/v2/hook/ open.larksuite.com/open-apis/bot/v2/hook/")
	if host, _, found := strings.Cut(url, ".webhook.office.com/"); found && all(host, isName) {
		path = host + ".webhook.office.com/"
	}
	end := skip(url, len(path), func(c byte) bool { return isName(c) || c == '/' || c == '@' })
	if path != "" && end-len(path) >= minToken && !isStandIn(url[len(path):end]) {
		f.add(start+len(path), start+end)
	}
}

// bareCredentials finds user:password@host without a scheme, as in the Go MySQL
// driver's connection strings and Oracle's user/password@host.
func (f *finder) bareCredentials() {
	for i := 0; ; i++ {
		next := strings.IndexByte(f.text[i:], '@')
		if next < 0 {
			return
		}
		i += next
		start := skipBack(f.text, i, func(c byte) bool { return isGraphic(c) && !oneOf(c, "@\"'`(=<[") })
		info := f.text[start:i]
		if oracle, found := strings.CutPrefix(info, "jdbc:oracle:thin:"); found {
			info = strings.Replace(oracle, "/", ":", 1)
		}
		user, password, _ := strings.Cut(info, ":")
		driver := leading(f.text[i+1:], "tcp( unix( //") != ""
		if all(user, isName) && user != "mailto" && !strings.ContainsAny(password, "/:") && !isStandIn(password) &&
			(driver || isAlnum(at(f.text, i+1)) && !hasPrefixFold(f.text[i+1:], "sha256:") && isPasswordLike(password)) {
			f.add(i-len(password), i)
		}
	}
}
