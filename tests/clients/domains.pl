# Prints each domain that BioPerl finds in a report on standard input.
use strict;
use warnings;
use Bio::SearchIO;

my $report = Bio::SearchIO->new(-fh => \*STDIN, -format => 'hmmer3');
while (my $result = $report->next_result) {
    for my $hit ($result->hits) {
        print join("\t", $result->query_name, $hit->name, $_->range('query'), $_->query_string), "\n" for $hit->hsps;
    }
}
