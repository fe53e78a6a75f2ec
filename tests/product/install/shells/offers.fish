# offers.fish SHARE LINE...: prints what fish offers for each line, then END.
set -p fish_complete_path $argv[1]/fish/vendor_completions.d
# It loads completions only for a program that it can find.
set -p PATH $argv[1]/../bin
for line in $argv[2..]
    # Where little starts with the word, fish also offers what merely holds its letters.
    set -l word (string replace -r '^.*(?<!\\\\) ' '' -- $line | string unescape)
    complete -C $line | string replace -r '\t.*' '' | string match -- "$word*"
    echo END
end
