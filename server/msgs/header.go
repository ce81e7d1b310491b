package msgs

import (
	"math"
	"time"
)

const frameIDKey = "frame_id"

// NewTime returns d as a message.
func NewTime(d time.Duration) *Time {
	return &Time{Sec: int64(d / time.Second), Nsec: int32(d % time.Second)}
}

// Duration returns the time, or the nearest Duration if it is beyond their 292 years.
func (x *Time) Duration() time.Duration {
	// Nsec can add up to three seconds either way.
	const maxSeconds = int64(math.MaxInt64/time.Second) - 3
	switch seconds := x.GetSec(); {
	case seconds > maxSeconds:
		return math.MaxInt64
	case seconds < -maxSeconds:
		return math.MinInt64
	default:
		return time.Duration(seconds)*time.Second + time.Duration(x.GetNsec())
	}
}

// NewHeader returns a header with a stamp and, unless it is empty, a frame id.
func NewHeader(stamp time.Duration, frameID string) *Header {
	header := &Header{Stamp: NewTime(stamp)}
	if frameID != "" {
		header.Add(frameIDKey, frameID)
	}
	return header
}

// Add appends a named extra to a header that has not been sent yet.
func (x *Header) Add(key, value string) {
	x.Data = append(x.Data, &Header_Map{Key: key, Value: []string{value}})
}

// Lookup returns the first value of a named extra.
func (x *Header) Lookup(key string) (string, bool) {
	for _, entry := range x.GetData() {
		if entry.GetKey() == key && len(entry.GetValue()) > 0 {
			return entry.GetValue()[0], true
		}
	}
	return "", false
}

// FrameID returns the name of the frame that the message's data is in, or "".
func (x *Header) FrameID() string {
	id, _ := x.Lookup(frameIDKey)
	return id
}
