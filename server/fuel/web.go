package fuel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	tokenHeader  = "Private-token"
	maxRedirects = 10
	maxRetries   = 3
	// connectTimeout is short, as with no network every start of such a world waits for it.
	connectTimeout = 5 * time.Second
)

// web makes requests with time-outs and bounded retries.
type web struct {
	// token returns the private token for an address, if its server has one.
	token func(address string) string
	// patience is how long a server may be silent. A slow download may take any time.
	patience time.Duration
	// backoff is the first wait before a retry. It doubles each time.
	backoff time.Duration
}

func newWeb(token func(string) string) *web {
	return &web{token: token, patience: 30 * time.Second, backoff: 300 * time.Millisecond}
}

// transientError marks a fault that another attempt may not have.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// statusError is a reply other than 200.
type statusError struct{ code int }

func (e statusError) Error() string {
	text := fmt.Sprintf("the server answers %d %s", e.code, http.StatusText(e.code))
	if e.code == http.StatusUnauthorized || e.code == http.StatusForbidden {
		text += "; for a private model, give the server's private-token in ~/.gz/fuel/config.yaml"
	}
	return text
}

func (e statusError) Unwrap() error {
	if e.code == http.StatusNotFound {
		return missingError("")
	}
	return nil
}

// get calls read with a reply of status 200. If the body is cut off, it asks and calls read again.
// The token is sent only if withToken is set, and never after a redirect to another server.
func (w *web) get(ctx context.Context, address, accept string, withToken bool, read func(*http.Response) error) error {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "Pergola")
	request.Header.Set("Accept", accept)
	if token := w.token(address); withToken && token != "" {
		request.Header.Set(tokenHeader, token)
	}
	request.SetResponseHandler(func(reply *http.Response) error {
		if reply.StatusCode != http.StatusOK {
			return statusError{reply.StatusCode}
		}
		reply.Body = retriableBody{reply.Body}
		return read(reply)
	})
	reply, err := w.client().Do(request)
	if reply != nil {
		_ = reply.Body.Close()
	}
	// The address may be a signed link, which is long and not for logs.
	if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
		return wrapped.Err
	}
	return err
}

func (w *web) client() *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, DialContext: w.dial, DisableKeepAlives: true,
			},
			CheckRedirect: checkRedirect,
		},
		RetryMax: maxRetries, RetryWaitMin: w.backoff, RetryWaitMax: 16 * w.backoff,
		Backoff: func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
			return min(most, retryablehttp.DefaultBackoff(least, most, attempt, reply)) // whatever Retry-After says
		},
		CheckRetry: shouldRetry,
		ErrorHandler: func(reply *http.Response, err error, _ int) (*http.Response, error) {
			if err == nil {
				err = statusError{reply.StatusCode}
			}
			return reply, err
		},
	}
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if origin(next.URL.String()) != origin(via[0].URL.String()) {
		next.Header.Del(tokenHeader)
	}
	return nil
}

func shouldRetry(ctx context.Context, reply *http.Response, err error) (bool, error) {
	var broken *net.OpError
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err == nil:
		return reply.StatusCode >= http.StatusInternalServerError || reply.StatusCode == http.StatusTooManyRequests, nil
	case isUnreachable(err):
		return false, nil
	}
	return errors.As(err, &transientError{}) || errors.As(err, &broken) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF), nil
}

// isUnreachable reports whether no connection could be made, as when there is no network.
func isUnreachable(err error) bool {
	var failed *net.OpError
	return errors.As(err, &failed) && (failed.Op == "dial" || failed.Op == "proxyconnect")
}

func (w *web) dial(ctx context.Context, network, address string) (net.Conn, error) {
	connection, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatientConn{connection, w.patience}, nil
}

// impatientConn fails a read that waits too long.
type impatientConn struct {
	net.Conn
	patience time.Duration
}

func (c impatientConn) Read(buffer []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(buffer)
}

// retriableBody marks the network's faults, so that they are told from the disk's.
type retriableBody struct{ io.ReadCloser }

func (b retriableBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = transientError{fmt.Errorf("the reply was cut off: %w", err)}
	}
	return n, err
}

// readAtMost returns a body, or an error if it is longer than limit.
func readAtMost(body io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, limit+1))
	if err == nil && int64(len(data)) > limit {
		err = fmt.Errorf("the reply is longer than %d bytes", limit)
	}
	return data, err
}
