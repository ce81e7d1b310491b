package imagedisplay

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

// save writes the picture as it is shown, named after its topic and simulated time.
func (d *display) save() {
	picture := d.stream.picture
	name := fmt.Sprintf("%s_%.3f", strings.ReplaceAll(strings.Trim(d.stream.topic, "/"), "/", "_"), d.stream.stamp.Seconds())
	d.host.Go(func(context.Context) {
		path, err := savePicture(picture, name)
		d.host.Do(func() {
			if err != nil {
				d.host.Report(problem.Place{}.Errorf("the frame was not saved: %v", err))
				return
			}
			d.host.Notify("Frame saved", path)
		})
	})
}

// savePicture writes a new file in the folder where Gazebo keeps its screenshots.
func savePicture(picture image.Image, name string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, ".gz", "gui", "pictures")
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	path := filepath.Join(folder, name+".png")
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			return path, errors.Join(png.Encode(file, picture), file.Close())
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		path = filepath.Join(folder, fmt.Sprintf("%s_%d.png", name, n))
	}
}
