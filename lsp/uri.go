package lsp

import (
	"net/url"
	"runtime"
	"strings"
)

// pathOf returns the file that a URI names, or "" if it names none.
func pathOf(uri string) string { return pathOn(runtime.GOOS, uri) }

// uriOf returns the URI of an absolute path.
func uriOf(path string) string { return uriOn(runtime.GOOS, path) }

func pathOn(system, uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	path, isLocal := parsed.Path, parsed.Host == "" || parsed.Host == "localhost"
	switch {
	case system != "windows" && isLocal:
		return path
	case system != "windows":
		return ""
	case !isLocal:
		path = "//" + parsed.Host + path
	case len(path) > 2 && path[2] == ':':
		// VS Code spells the drive in lower case, and Windows in upper case.
		path = strings.ToUpper(path[1:2]) + path[2:]
	}
	return strings.ReplaceAll(path, "/", `\`)
}

func uriOn(system, path string) string {
	uri := url.URL{Scheme: "file", Path: path}
	if system == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
		if share, isRemote := strings.CutPrefix(path, "//"); isRemote {
			uri.Host, path, _ = strings.Cut(share, "/")
		}
		uri.Path = "/" + path
	}
	return uri.String()
}
