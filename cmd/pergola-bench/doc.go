// Command pergola-bench measures Pergola beside Gazebo, as whole processes on the same
// worlds. It runs on Linux. docs/performance.md gives the method.
package main
