package icon

// Recording and playing.
const (
	RecordLog Icon = `<circle cx="12" cy="12" r="5"` + solid + `/>`
	Rewind    Icon = `<path d="M4 6V18"/><path d="M13 7V17L6.5 12ZM20.5 7V17L14 12Z"` + shade + `/>`
	StepBack  Icon = `<path d="M17.5 6V18L9 12Z"` + shade + `/><path d="M6 6V18"/>`
)
