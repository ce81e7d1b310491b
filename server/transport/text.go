package transport

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/pergola-sim/pergola/server/internal/stricttext"
)

// ErrNoSubscriber is the cause of an error when a message would reach nobody.
var ErrNoSubscriber = errors.New("nothing subscribes")

// maxListedTopics keeps the advice in an error readable in a large world.
const maxListedTopics = 20

// PublishText publishes a message written in protobuf's text form, such as
// "data: 1.5". The type is that of the topic's first subscriber that can read the text.
// To subscribers that all take any type, no text is a gz.msgs.Empty.
func (b *Bus) PublishText(topicName, text string) error {
	name, err := fullName(topicName)
	if err != nil {
		return fmt.Errorf("cannot publish: %w", err)
	}
	subscribers := b.subscribersOf(name)
	if len(subscribers) == 0 {
		return fmt.Errorf("%w to %s%s", ErrNoSubscriber, name, b.subscribedTopics())
	}
	message, err := parseFor(subscribers, text)
	if err != nil {
		return fmt.Errorf("cannot publish on %s: %w", name, err)
	}
	for _, s := range subscribers {
		if s.accepts(message.ProtoReflect().Type()) {
			s.offer(message)
		}
	}
	return nil
}

func (b *Bus) subscribersOf(name string) []*Subscription {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.topics[name]; t != nil {
		return slices.Clone(t.subscribers)
	}
	return nil
}

func parseFor(subscribers []*Subscription, text string) (proto.Message, error) {
	failure := errors.New("no subscriber names a message type")
	for _, s := range subscribers {
		if s.messageType == nil {
			continue
		}
		message := s.messageType.New().Interface()
		err := stricttext.Unmarshal(text, message)
		if err == nil {
			return message, nil
		}
		failure = fmt.Errorf("%q is not a %s: %w", text, typeName(s.messageType), err)
	}
	typed := slices.ContainsFunc(subscribers, func(s *Subscription) bool { return s.messageType != nil })
	if empty, err := protoregistry.GlobalTypes.FindMessageByName("gz.msgs.Empty"); err == nil && !typed && text == "" {
		return empty.New().Interface(), nil
	}
	return nil, failure
}

// subscribedTopics returns advice that names the topics on which someone listens.
func (b *Bus) subscribedTopics() string {
	var names []string
	b.mu.Lock()
	for name, t := range b.topics {
		if len(t.subscribers) > 0 {
			names = append(names, name)
		}
	}
	b.mu.Unlock()
	slices.Sort(names)
	if len(names) == 0 {
		return ", or to any other topic"
	}
	if more := len(names) - maxListedTopics; more > 0 {
		names = append(names[:maxListedTopics], fmt.Sprintf("and %d more", more))
	}
	return "; the topics with subscribers are " + strings.Join(names, ", ")
}
