package fuzz

import "runtime/metrics"

// ballast keeps the collector from running all the time while little lives longer than a batch.
// It counts as live, though pages that are never touched take no memory. The garbage that it
// lets pile up does, so it goes overboard as the campaign's own data takes its place.
type ballast []*[ballastPiece]byte

const ballastPiece, ballastPieces = 16 << 20, 8

func newBallast() ballast {
	b := make(ballast, ballastPieces)
	for i := range b {
		b[i] = new([ballastPiece]byte)
	}
	return b
}

// trim drops a piece if the collector has enough without it.
func (b *ballast) trim() {
	const enough = (ballastPieces + 4) * ballastPiece
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); len(*b) > 0 && live[0].Value.Uint64() > enough {
		(*b)[0], *b = nil, (*b)[1:]
	}
}
