// Package blit copies a picture straight into a window that Mesa's software renderer
// paints. Fyne would run a shader over each of its pixels, at several times the cost.
package blit
