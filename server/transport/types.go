package transport

import (
	"fmt"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

// maxCachedTypes keeps a peer from filling memory with names.
const maxCachedTypes = 1000

// typeCache finds the types that other processes name.
type typeCache struct {
	mu    sync.Mutex
	types map[string]protoreflect.MessageType
}

// decode reads a payload as the wanted type or, if that is nil, as the one that its sender named.
func (c *typeCache) decode(wanted protoreflect.MessageType, name string, payload []byte) (message proto.Message, err error) {
	if wanted == nil {
		if wanted, err = c.find(name); err != nil {
			return nil, err
		}
	}
	message = wanted.New().Interface()
	if err := proto.Unmarshal(payload, message); err != nil {
		return nil, err
	}
	return message, nil
}

func (c *typeCache) find(name string) (protoreflect.MessageType, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.types[name]; found != nil {
		return found, nil
	}
	found, err := FindType(name)
	if err != nil {
		return nil, err
	}
	if c.types == nil || len(c.types) >= maxCachedTypes {
		c.types = map[string]protoreflect.MessageType{}
	}
	c.types[name] = found
	return found, nil
}

// FindType returns the message type of a full name, for [AdvertiseType]. One that this
// program lacks has no fields, but passes on whatever is decoded into it.
func FindType(name string) (protoreflect.MessageType, error) {
	if found, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(name)); err == nil {
		return found, nil
	}
	return opaqueType(protoreflect.FullName(name))
}

// opaqueType returns a type with no fields, whose messages keep all that they are given as unknown ones.
func opaqueType(name protoreflect.FullName) (protoreflect.MessageType, error) {
	file, err := protodesc.NewFile(&descriptorpb.FileDescriptorProto{
		Name: proto.String("opaque.proto"), Package: proto.String(string(name.Parent())),
		MessageType: []*descriptorpb.DescriptorProto{{Name: proto.String(string(name.Name()))}},
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("%.80q is not the name of a type", name)
	}
	return dynamicpb.NewMessageType(file.Messages().Get(0)), nil
}
