"""The words that options take."""

from typing import Literal

Alphabet = Literal["protein", "dna", "rna"]
MatchColumns = Literal["auto", "marked"]
TransitionCount = Literal["seven", "nine"]
Strands = Literal["both", "plus", "minus"]
Phred = Literal[33, 64]
Mode = Literal["auto", "global", "glocal", "read", "local"]
Decoding = Literal["posterior", "viterbi"]
Method = Literal["baum-welch", "viterbi"]
CutoffKind = Literal["ga", "tc", "nc"]
QueryKind = Literal["alignment", "sequences"]
Matrix = Literal["blosum30", "blosum45", "blosum62", "pam40", "pam120", "pam200", "pam250"]

ProfileFormat = Literal["hmm", "json"]
TableFormat = Literal["tsv", "jsonl"]
AlignmentFormat = Literal["stack", "pairs", "stockholm", "fasta", "a2m", "a3m", "clustal", "sam", "html"]
HitFormat = Literal["tsv", "jsonl", "pairs", "gff", "bed", "fasta", "html", "tblout", "domtblout"]
