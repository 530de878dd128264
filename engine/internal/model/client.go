// Package model talks to the OpenAI-compatible endpoints that a user may set
// up: one for embeddings, and one that judges candidate memories. Every text
// is redacted here, on its way out.
package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"claude-mem/engine/core/redact"
)

// The retries are those of OpenAI's own clients: two, from half a second and
// doubling, or after the server's Retry-After if that is at most a minute.
const (
	retries        = 2
	firstBackoff   = 500 * time.Millisecond
	longestBackoff = time.Minute
	// replyBytes holds a full batch of the longest vectors many times over.
	replyBytes = 32 << 20
)

// errTooLong reports that the server found an input too long for its model.
var errTooLong = errors.New("the input is too long for the model")

// Client is one endpoint and the model to ask there.
type Client struct {
	// URL is the API's base, such as http://localhost:11434/v1.
	URL   string
	Model string
	// Key is sent as a bearer token unless it is empty.
	Key string
	// Timeout bounds each attempt.
	Timeout time.Duration
}

// post sends request to the path under the base URL, and decodes the answer into reply.
// It calls admit, if there is one, before each attempt.
func (c *Client) post(ctx context.Context, path string, request, reply any, admit func() error) error {
	address, err := url.Parse(c.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("the endpoint is not a URL such as http://localhost:11434/v1")
	}
	address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), path), "/v1") + path
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for attempt := 0; ; attempt++ {
		if admit != nil {
			if err := admit(); err != nil {
				return err
			}
		}
		wait, err := c.attempt(ctx, address.String(), body, reply)
		if err == nil {
			return nil
		}
		if wait == 0 {
			wait = firstBackoff << attempt
		}
		deadline, bounded := ctx.Deadline()
		if wait < 0 || wait > longestBackoff || attempt == retries || bounded && time.Until(deadline) < wait {
			return fmt.Errorf("%s%s: %w", address.Host, address.Path, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// never is the wait after a failure that another attempt would only repeat.
const never = time.Duration(-1)

// attempt makes one request. After a failure, wait is never, or what the server asked for, or 0.
func (c *Client) attempt(ctx context.Context, address string, body []byte, reply any) (wait time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return never, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	// A redirect would send the user's text to a place that they did not name.
	client := http.Client{Timeout: c.Timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			return never, errors.New("no answer in time")
		}
		return 0, failure.Err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, replyBytes))
	if err != nil {
		return 0, err
	}
	if response.StatusCode != http.StatusOK {
		return c.refusal(response, answer)
	}
	if json.Unmarshal(answer, reply) != nil {
		return never, errors.New("the answer is not that of an OpenAI-compatible API")
	}
	return 0, nil
}

func (c *Client) refusal(response *http.Response, answer []byte) (wait time.Duration, err error) {
	message := cmp.Or(gjson.GetBytes(answer, "error.message").Str, gjson.GetBytes(answer, "error").Str)
	// llama.cpp answers an over-long input with status 500, so the words decide.
	for _, sign := range []string{"too large", "too long", "context length", "context size"} {
		if strings.Contains(message, sign) {
			return never, errTooLong
		}
	}
	if c.Key != "" {
		message = strings.ReplaceAll(message, c.Key, "…")
	}
	err = fmt.Errorf("status %d %q", response.StatusCode, cmp.Or(outgoing(message, 200), http.StatusText(response.StatusCode)))
	switch status := response.StatusCode; {
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests,
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return time.Duration(seconds) * time.Second, err
	}
	return never, err
}

// outgoing redacts a text, and only then cuts it, so that no secret is cut out of its shape.
func outgoing(s string, limitBytes int) string {
	s = redact.Text(s)
	return strings.ToValidUTF8(s[:min(len(s), limitBytes)], "")
}
