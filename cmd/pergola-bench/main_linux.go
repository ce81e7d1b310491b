package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

type options struct {
	pergola, rows, programs string
	worlds, results, page   string
	rounds                  int
	budget                  time.Duration
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.pergola, "pergola", "build/pergola", "the `program` to measure")
	flag.StringVar(&o.rows, "rows", "", "run only these `rows`, separated by commas: "+strings.Join(trialNames(), ", "))
	flag.StringVar(&o.programs, "programs", "", "run only these `programs`, separated by commas: "+strings.Join(programNames, ", "))
	flag.IntVar(&o.rounds, "rounds", 3, "how often the programs take turns")
	flag.DurationVar(&o.budget, "budget", 7*time.Minute, "after the first round, leave out runs that would end later than this")
	flag.StringVar(&o.worlds, "write-worlds", "", "only write the worlds, into `folder`")
	flag.StringVar(&o.results, "results", "", "keep every run's figures in this JSON `file`, and take from it the rows that are not run")
	flag.StringVar(&o.page, "page", "", "put the tables into this Markdown `file`, and the chart beside it")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := o.run(ctx)
	stop()
	if err != nil {
		log.Fatal("pergola-bench: ", err)
	}
}

func (o *options) run(ctx context.Context) error {
	if o.worlds != "" {
		return writeWorlds(o.worlds)
	}
	trials, err := chooseTrials(o.rows)
	if err != nil {
		return err
	}
	if o.rounds < 1 || flag.NArg() > 0 {
		return errors.New("give one round or more, and only flags; see -help")
	}
	if ranElsewhere, err := isolate(ctx); ranElsewhere || err != nil {
		return err
	}
	kept, err := loadResults(o.results)
	if err != nil {
		return err
	}
	b, err := newBench()
	if err != nil {
		return err
	}
	defer b.close()
	programs, err := b.findPrograms(ctx, o.pergola, o.programs)
	if err != nil {
		return err
	}
	failures := b.runRounds(ctx, trials, programs, kept, o.rounds, o.budget)
	fmt.Print(kept.tables())
	if ctx.Err() != nil {
		return errors.New("interrupted; nothing is written")
	}
	return errors.Join(failures, kept.save(o.results), kept.writePage(o.page))
}
