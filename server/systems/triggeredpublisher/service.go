package triggeredpublisher

import (
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// service is a request that is made at each trigger. Nothing waits for its reply.
type service struct {
	Name        string `sdf:",attr,required"`
	RequestType string `sdf:"reqType,attr,required"`
	ReplyType   string `sdf:"repType,attr,required"`
	Request     string `sdf:"reqMsg,attr"`
	// Timeout is in milliseconds of real time. It only says when to warn.
	Timeout int32 `sdf:",attr,required,nonnegative"`

	place   problem.Place
	request proto.Message
	waiting int
	// deadline is zero unless a reply is awaited and not yet missed.
	deadline time.Time
}

func (t *trigger) addService(element *xmlfile.Reader) (err error) {
	s := &service{place: element.Element().Place()}
	if element.Decode(s) != nil {
		return nil //nolint:nilerr // the reader has the errors
	}
	if s.request, err = parse(s.RequestType, s.Request); err == nil {
		t.services = append(t.services, s)
	}
	return err
}

func (s *service) call(setup *system.Setup) {
	if s.waiting++; s.waiting == 1 {
		s.deadline = time.Now().Add(time.Duration(s.Timeout) * time.Millisecond)
	}
	transport.CallAsync(setup.Node, s.Name, s.request, func(reply proto.Message, err error) {
		s.waiting, s.deadline = s.waiting-1, time.Time{}
		if err != nil {
			setup.Report(s.place.Warningf("the triggered call failed: %v", err))
		} else if got := reply.ProtoReflect().Descriptor().FullName(); got != fullName(s.ReplyType) {
			setup.Report(s.place.Warningf("%s answers with %s, not %s", s.Name, got, s.ReplyType).Advise("correct repType"))
		}
	})
}

func (s *service) watch(setup *system.Setup) {
	// A service of this world answers by the next step, however slowly that comes.
	if !s.deadline.IsZero() && time.Now().After(s.deadline) && !setup.Node.Bus().HasService(s.Name) {
		s.deadline = time.Time{}
		setup.Report(s.place.Warningf("%s has not answered within %d ms", s.Name, s.Timeout))
	}
}
