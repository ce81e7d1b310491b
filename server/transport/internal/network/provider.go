package network

import (
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/discovery"
	"github.com/pergola-sim/pergola/server/transport/internal/zmtp"
)

// The frames of a request.
const (
	requestName = iota
	requestReplyAddress
	_ // the identity of the router at that address
	requestNode
	requestID
	requestPayload
	requestType
	requestReplyType
	requestFrames
)

// The frames of a reply.
const (
	replyName = iota
	replyNode
	replyID
	replyPayload
	replyResult
	replyFrames
)

const (
	resultSuccess = "1"
	resultFailure = "0"
)

// outgoingRouter has no identity, so the peer makes one up and never mistakes a new connection for an old one.
var outgoingRouter = zmtp.Role{Socket: zmtp.Router, MaxIncoming: maxRequestBytes, MaxQueued: maxCalls}

// provider takes the requests for all of the process's services on one port.
type provider struct {
	*Endpoint
	address, identity string
	provisions        map[string]*Provision
	// replyLinks lead to the callers, who never read the connection that they sent on.
	replyLinks map[string]*zmtp.Link
}

// Provision is a service that this process offers.
type Provision struct {
	owner  *provider
	record *discovery.Record
	handle func(request []byte, reply func(payload []byte, ok bool))
}

func (p *provider) open(e *Endpoint) (err error) {
	p.Endpoint, p.identity = e, discovery.NewUUID()
	p.provisions, p.replyLinks = map[string]*Provision{}, map[string]*zmtp.Link{}
	role := zmtp.Role{Socket: zmtp.Router, Identity: p.identity, MaxIncoming: maxMessageBytes}
	p.address, err = e.listen(role, func(*zmtp.Link) zmtp.Handler { return zmtp.Handler{Receive: p.receive, TooLarge: p.refuse} })
	return err
}

// Provide offers a service until the provision is closed. handle gets the requests
// of each process in the order of sending, and may reply later, from any goroutine.
func (e *Endpoint) Provide(name, request, reply string, handle func(request []byte, reply func(payload []byte, ok bool))) *Provision {
	p := &e.provider
	provision := &Provision{owner: p, record: e.newRecord(name, p.address), handle: handle}
	provision.record.Detail = &discovery.Record_Service_{
		Service: &discovery.Record_Service{Identity: p.identity, RequestType: request, ReplyType: reply},
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	p.provisions[provision.record.GetName()] = provision
	e.services.Offer(provision.record)
	return provision
}

// Close withdraws the offer. Requests that have arrived can still be answered.
func (p *Provision) Close() {
	p.owner.mu.Lock()
	defer p.owner.mu.Unlock()
	delete(p.owner.provisions, p.record.GetName())
	p.owner.services.Withdraw(p.record)
}

func (p *Provision) takes(request zmtp.Message) bool {
	service := p.record.GetService()
	return service.GetRequestType() == string(request[requestType]) && service.GetReplyType() == string(request[requestReplyType])
}

func (p *provider) receive(request zmtp.Message) {
	if len(request) != requestFrames {
		return
	}
	p.mu.Lock()
	provision := p.provisions[string(request[requestName])]
	p.mu.Unlock()
	if provision == nil || !provision.takes(request) {
		p.reply(request, nil, false)
		return
	}
	provision.handle(request[requestPayload], func(payload []byte, ok bool) { p.reply(request, payload, ok) })
}

func (p *provider) reply(request zmtp.Message, payload []byte, ok bool) {
	if string(request[requestReplyType]) == NoReply {
		return
	}
	result := resultFailure
	if ok {
		result = resultSuccess
	}
	reply := zmtp.Message{
		replyName: request[requestName], replyNode: request[requestNode], replyID: request[requestID],
		replyPayload: payload, replyResult: []byte(result),
	}
	if link := p.replyLink(string(request[requestReplyAddress])); link != nil && !link.Send(reply) {
		p.warnOnce(problem.Place{}.Warningf("a caller of %.200s in another process cannot keep up and is losing replies",
			p.plainName(string(request[requestName]))))
	}
}

func (p *provider) replyLink(address string) *zmtp.Link {
	p.mu.Lock()
	defer p.mu.Unlock()
	if link := p.replyLinks[address]; link != nil {
		return link
	}
	link := p.dial(address, outgoingRouter, zmtp.Handler{Down: func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.replyLinks, address)
	}})
	if link != nil {
		p.replyLinks[address] = link
	}
	return link
}
