package transport

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/network"
)

// share offers the service to other processes. The bus must be locked.
func (s *service) share(br *bridge) {
	if br == nil {
		return
	}
	s.remote = br.Provide(s.name, typeName(s.request), typeName(s.reply), func(payload []byte, reply func([]byte, bool)) {
		request := s.request.New().Interface()
		if proto.Unmarshal(payload, request) != nil {
			reply(nil, false)
			return
		}
		c := &call{caller: br.node, name: s.name, request: request, replyType: s.reply, incoming: true}
		c.done = func(answer proto.Message, failure error) {
			br.node.post(s.name, func() {
				payload, err := proto.Marshal(answer)
				reply(payload, failure == nil && err == nil)
			})
		}
		c.start()
	})
}

func (s *service) unshare() {
	if s.remote != nil {
		s.remote.Close()
		s.remote = nil
	}
}

// sendOut passes the call to another process. The bus must be locked.
func (c *call) sendOut(br *bridge, name string) error {
	if c.request == nil {
		return fmt.Errorf("%w: the request is nil", ErrWrongType)
	}
	payload, err := proto.Marshal(c.request)
	if err != nil {
		return err
	}
	if c.caller.uuid == "" {
		c.caller.uuid = discovery.NewUUID()
	}
	request := &network.Request{
		Sender: c.caller.uuid, Name: name, Payload: payload,
		Type: typeName(c.request.ProtoReflect().Type()), ReplyType: typeName(c.replyType),
		Done: func(replyType string, payload []byte, err error) {
			br.node.post(name, func() {
				if err != nil {
					c.finish(nil, err)
					return
				}
				c.finish(br.types.decode(c.replyType, replyType, payload))
			})
		},
	}
	c.cancel = func() { br.Cancel(request) }
	br.Call(request)
	return nil
}
