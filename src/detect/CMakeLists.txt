scrim_module(detect
  SOURCES adjust.c bench.c detector.c edges.c findings.c harmless.c logits.c piece.c repeats.c result.c scan.c
    spans.c tagging.c viterbi.c windows.c
  USES rules model base)
