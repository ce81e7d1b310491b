package transport

import (
	"errors"
	"strings"
	"testing"
)

func TestValidNames(t *testing.T) {
	for name, want := range map[string]string{
		"cam": "/cam", "/cam": "/cam", "cam/": "/cam", "/a/b/": "/a/b",
		"rover::wheel": "/rover::wheel", "1-a.b": "/1-a.b", "kamera/größe": "/kamera/größe",
	} {
		if got, err := fullName(name); got != want || err != nil {
			t.Errorf("fullName(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestInvalidNamesAreRefusedEverywhere(t *testing.T) {
	f := newFixture()
	node := f.node()
	for _, name := range []string{"", "/", "a b", "~a", "a@b", "a//b", "a//", "a:=b", strings.Repeat("x", 65535)} {
		_, advertised := Advertise[text](node, name)
		_, subscribed := Subscribe(node, name, func(text) {})
		_, called := Call[text](t.Context(), node, name, text(nil))
		served := Serve(node, name, func(text, func(text)) {})
		for _, err := range []error{advertised, subscribed, called, served, f.PublishText(name, "")} {
			if !errors.Is(err, ErrInvalidName) {
				t.Errorf("name %.10q: error = %.80v, want ErrInvalidName", name, err)
			}
		}
	}
}

func TestRepairName(t *testing.T) {
	for name, want := range map[string]string{
		"/model/my rover/cmd": "/model/my_rover/cmd", "a@b~c": "abc", "a//b": "ab", "a:=b": "ab",
		"fine": "fine", "@~": "", "/@/": "", "": "",
	} {
		if got, ok := RepairName(name); got != want || ok != (want != "") {
			t.Errorf("RepairName(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}
