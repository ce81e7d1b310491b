package mesh

// Manager reads each file once, and holds the meshes that a program registers.
// The zero value is ready to use, and goroutines may share it.
type Manager struct{}

// Source says where a mesh comes from. With it, another process gets the same mesh.
type Source struct {
	// Path is an absolute path, or "name://N" for a mesh that is registered as N.
	Path string
	// Submesh, if it is set, keeps only the parts of that name.
	Submesh string
	// Center moves the middle of the submesh's bounds to the origin.
	Center bool
}
