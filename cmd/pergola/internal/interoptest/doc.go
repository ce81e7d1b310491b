// Package interoptest runs servers and tools as separate processes, on Linux. With
// GAZEBO_PREFIX set and the build tag "interop", as by `make interop`, real Gazebo
// takes each part in turn. Every Gazebo process stays in a network namespace made for the test.
package interoptest
