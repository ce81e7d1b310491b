package videorecorder

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/image/draw"

	"github.com/pergola-sim/pergola/app/plugins/internal/pictures"
)

const framesPerSecond = 25

// formats are those that can be asked for. All but the last need ffmpeg.
var formats = []string{"mp4", "webm", "ogv", "avi", "gif", "png"}

// shot is a picture, and how many frames it stands for.
type shot struct {
	picture *image.RGBA
	frames  int
}

// film says what to write.
type film struct {
	// stem is the path without its extension, or empty for a new name in the folder of pictures.
	stem, format string
	bitrate      int
	size         image.Point
}

// writer takes the frames of a film.
type writer interface {
	write(shot) error
	close() error
}

// develop writes shots until they end, and returns the path of the result. Nothing that exists is written over.
func (f film) develop(shots <-chan shot) (path string, err error) {
	if f.stem == "" {
		folder, err := pictures.Folder("")
		if err != nil {
			return "", err
		}
		f.stem = filepath.Join(folder, pictures.Now())
	}
	if f.stem, err = filepath.Abs(f.stem); err != nil {
		return "", err
	}
	open := f.openFFmpeg
	if f.format == "png" {
		open = f.openFolder
	}
	w, path, err := open()
	if err != nil {
		return "", err
	}
	for next := range shots {
		if err = w.write(shot{f.fit(next.picture), next.frames}); err != nil {
			break
		}
	}
	// The reason for a broken pipe is what ffmpeg says as it ends.
	if closing := w.close(); closing != nil {
		err = closing
	}
	return path, err
}

// fit cuts off an odd row or column, and shrinks or grows the picture of a view that has changed its size.
func (f film) fit(picture *image.RGBA) *image.RGBA {
	size := picture.Rect.Size()
	if size == f.size {
		return picture
	}
	canvas := image.NewRGBA(image.Rectangle{Max: f.size})
	if even(size) == f.size {
		draw.Draw(canvas, canvas.Rect, picture, image.Point{}, draw.Src)
		return canvas
	}
	scale := min(float64(f.size.X)/float64(size.X), float64(f.size.Y)/float64(size.Y))
	margin := f.size.Sub(image.Pt(int(scale*float64(size.X)), int(scale*float64(size.Y)))).Div(2)
	draw.Draw(canvas, canvas.Rect, image.Black, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(canvas, image.Rectangle{Min: margin, Max: f.size.Sub(margin)}, picture, picture.Rect, draw.Src, nil)
	return canvas
}

// even returns a size that video codecs take.
func even(size image.Point) image.Point { return image.Pt(max(size.X&^1, 2), max(size.Y&^1, 2)) }

// folder holds a film as numbered PNG files.
type folder struct {
	path    string
	written int
}

func (f film) openFolder() (writer, string, error) {
	path, err := pictures.Claim(f.stem, "", func(path string) error { return os.Mkdir(path, 0o750) })
	return &folder{path: path}, path, err
}

func (f *folder) write(s shot) error {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, s.picture); err != nil {
		return err
	}
	for range s.frames {
		f.written++
		if err := os.WriteFile(filepath.Join(f.path, fmt.Sprintf("%06d.png", f.written)), encoded.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (*folder) close() error { return nil }

// ffmpeg is a process that encodes a film. If the window quits, it finishes the file by itself.
type ffmpeg struct {
	command   *exec.Cmd
	input     io.WriteCloser
	complaint bytes.Buffer
}

func (f film) openFFmpeg() (writer, string, error) {
	path, err := pictures.Claim(f.stem, "."+f.format, func(path string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		return file.Close()
	})
	if err != nil {
		return nil, "", err
	}
	arguments := []string{
		"-y", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", f.size.X, f.size.Y),
		"-r", strconv.Itoa(framesPerSecond), "-i", "pipe:0", "-b:v", strconv.Itoa(f.bitrate),
	}
	if f.format != "gif" {
		arguments = append(arguments, "-pix_fmt", "yuv420p") // Any player takes this.
	}
	// The usual settings would take the processor from the simulation.
	switch f.format {
	case "mp4":
		arguments = append(arguments, "-preset", "veryfast")
	case "webm":
		arguments = append(arguments, "-deadline", "realtime", "-cpu-used", "8")
	}
	p := &ffmpeg{command: exec.Command("ffmpeg", append(arguments, "file:"+path)...)}
	p.command.Stderr = &p.complaint
	if p.input, err = p.command.StdinPipe(); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		return nil, "", errors.Join(err, os.Remove(path))
	}
	return p, path, nil
}

func (p *ffmpeg) write(s shot) error {
	for range s.frames {
		if _, err := p.input.Write(s.picture.Pix); err != nil {
			return err
		}
	}
	return nil
}

func (p *ffmpeg) close() error {
	p.input.Close()
	if err := p.command.Wait(); err != nil {
		return fmt.Errorf("ffmpeg ended with %w: %.300s", err, strings.TrimSpace(p.complaint.String()))
	}
	return nil
}
