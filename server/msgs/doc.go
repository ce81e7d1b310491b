// Package msgs holds the messages that travel on topics and services, and
// converts them to and from the simulator's own values.
//
// Their names, field numbers and types are those of Gazebo's gz.msgs, so the two
// agree on the wire. A field that Pergola has no use for may be reserved. Every
// conversion accepts a nil message, and gives what an empty one would.
package msgs

// Generating needs protoc, and protoc-gen-go at the version of google.golang.org/protobuf in go.mod.
//go:generate sh -c "protoc -I proto --go_out=. --go_opt=module=github.com/pergola-sim/pergola/server/msgs proto/pergola/*.proto"
