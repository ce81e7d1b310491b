// Package widgets holds the Fyne widgets of Pergola's window. They know nothing
// of simulation. Like Fyne's own, they may be used on the UI thread only.
package widgets
