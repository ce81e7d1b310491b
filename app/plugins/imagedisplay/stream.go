package imagedisplay

import (
	"context"
	"image"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// stream is the pictures of one topic. It decodes off the UI thread, one message
// at a time, and skips to the newest when it falls behind.
type stream struct {
	topic   string
	picture *image.RGBA
	format  string
	stamp   time.Duration
	// err says why the last message gave no picture.
	err error
	// rate is in frames per second of real time.
	rate float64

	host             plugin.Host
	changed          func()
	subscription     *transport.Subscription
	waiting          *msgs.Image
	decoding, closed bool
	counted          int
	countedSince     time.Time
}

// openStream follows a topic. The empty topic gives no pictures.
func openStream(host plugin.Host, topic string, changed func()) *stream {
	s := &stream{topic: topic, host: host, changed: changed, countedSince: time.Now()}
	if topic != "" {
		s.subscription, s.err = transport.Subscribe(host.Node(), topic, func(message *msgs.Image) {
			s.counted++
			s.waiting = message
			s.decodeNext()
		})
	}
	return s
}

func (s *stream) close() {
	if s != nil && s.subscription != nil {
		s.closed = true
		s.subscription.Close()
	}
}

func (s *stream) decodeNext() {
	if s.decoding || s.waiting == nil {
		return
	}
	message := s.waiting
	s.waiting, s.decoding = nil, true
	s.host.Go(func(context.Context) {
		picture, format, err := decode(message)
		s.host.Do(func() {
			if s.closed {
				return
			}
			s.picture, s.format, s.err, s.decoding = picture, format, err, false
			s.stamp = message.GetHeader().GetStamp().Duration()
			s.changed()
			s.decodeNext()
		})
	})
}

func (s *stream) measureRate(now time.Time) {
	if span := now.Sub(s.countedSince); span >= pollInterval/2 {
		s.rate, s.counted, s.countedSince = float64(s.counted)/span.Seconds(), 0, now
	}
}
