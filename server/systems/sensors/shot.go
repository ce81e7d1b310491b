package sensors

import (
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/sensors/internal/optics"
)

// shot is one frame on its way from a step, through the renderer, to the topics.
type shot struct {
	optics *optics.Camera
	pose   spatial.Pose
	wanted optics.Outputs
	seed   optics.Seed
	// file is where to save the picture, if that is wanted.
	file string

	// done is closed when the rest may be read.
	done                 chan struct{}
	pictures             optics.Pictures
	drawError, saveError error
}

// draw runs on the render thread. It leaves the work that needs no engine to
// another goroutine, so that the next camera can be drawn meanwhile.
func (s *shot) draw(engine rendering.Engine) {
	view := s.optics.View(s.pose, s.wanted)
	frame, err := s.optics.Render(engine, view)
	if err != nil {
		s.drawError = err
		close(s.done)
		return
	}
	go func() {
		defer close(s.done)
		s.drawError = guard(func() (err error) {
			s.pictures, err = s.optics.Develop(view, frame, s.wanted, s.seed)
			return err
		})
		if s.pictures.File != nil {
			s.saveError = savePNG(s.file, s.pictures.File)
		}
	}()
}

// savePNG renames the file into place, so that whoever watches the folder never finds half a picture.
func savePNG(path string, picture image.Image) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft := path + ".part"
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err = errors.Join(encoder.Encode(file, picture), file.Close()); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}
