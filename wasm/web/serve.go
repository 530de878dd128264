// Package web serves the page, which is one file and asks its server for nothing else.
package web

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// Serve serves the page on loopback until the process ends. Port 0 is any free one.
func Serve(port uint16, started func(url string) error) error {
	if page == "" {
		return errors.New("this build does not carry the page: run `make install` in a clone of claude-mem to get one that does, or read an export here with `claude-mem digest EXPORT.zip`")
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("%w: give another --port, or none for any free one", err)
	}
	defer listener.Close()
	if err := started("http://" + listener.Addr().String() + "/"); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		// The page holds the rest of its policy. This part counts only in a header.
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		http.ServeContent(w, r, "index.html", time.Time{}, strings.NewReader(page))
	})
	return (&http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
