// Package classic holds the messages of introspection, which have the names and
// shapes of Gazebo Classic's gazebo.msgs. Gazebo Sim has no counterpart.
package classic

//go:generate protoc -I proto --go_out=. --go_opt=module=github.com/pergola-sim/pergola/server/msgs/classic proto/pergola/classic.proto
