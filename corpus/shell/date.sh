#### formats
d() { date -d '2024-03-09 14:05:06.789' "$@"; }
d; d -R; d -I; d -Ih; d -Iseconds; d --iso-8601=ns; d --rfc-3339=seconds; d --rfc-3339=ns; d +%s.%N; d +%3N; d +%s%3N
d '+%a %A %b %B %c %C %d %D %e %F %g %G %h %H %I %j %k %l %m %M %p %P %q %r %R %S %T %u %U %V %w %W %x %X %y %Y %z %:z %::z %Z %% %n%t.'
d '+%-d %_m %-H %^a %^B %#Z %10Y %-j %010d %_5S %8b %Q %'
TZ=America/New_York d '+%F %T %Z %z'; TZ=Asia/Kolkata date -d @0; TZ=Europe/Berlin date -u -d @86400; TZ=UTC+3 date -d @0 +%R%z; date -d 'TZ="Asia/Tokyo" 2024-01-01 09:00' +%FT%T
touch -d @1000 f; date -r f +%s; printf '2020-01-01\nbad\n@5\n' | date -f - +%s 2>&1; date x 2>&1; date -d @0 -I -R 2>&1
#### absolute
d() { for s; do echo "$s: $(date -d "$s" '+%F %T' 2>&1)"; done; }
d 2024-02-29 20240229 2024/02/29 02/29/2024 2/3/24 '29 Feb 2024' 'Feb 29, 2024' 'February 29 2024 3pm' 29-Feb-2024 29feb2024 2024-2-3 '20240229 1530' 24-02-03 Feb-29-2024 'Sept 5 2021'
d 2024-02-29T10:20:30 2024-02-29T10:20:30Z 2024-02-29T10:20:30.123Z 2024-02-29T10:20:30+05:30 '2024-02-29 10:20:30 -0800' '2024-02-29 10:20 PST' '2024-02-29 10:20 UTC' '2024-02-29 12:00 AM' '2024-02-29 12:30 pm' 2024-02-29T10:20 '2024-02-29 10:20:30,5' '2024-02-29 10:20 UTC+2' '2024-06-01 10:00 CEST' '2024-02-29 10'
d 'Thu, 29 Feb 2024 10:20:30 +0100' 'Thu Feb 29 10:20:30 UTC 2024' 'Thu Feb 29 10:20:30 2024' 'Thu Feb 29 10:20:30 2024 +0100' 'Mon Feb  5 10:20:30 EST 2024' '10/Oct/2023:13:55:36 +0000' '10 Oct 2023 13:55:36 +0000' '10:00 2024-01-01' @1700000000 @-1 @1700000000.5 1969-12-31 9999-01-01 0001-01-01
d 2023-02-29 2024-13-01 2024-04-31 '2024-01-01 25:00' '2024-01-01 10:60' junk 2024-01 1700000000 '2024-01-01 24:00' 'March 2024' 2024.01.05 '31/12/2024' 20240229T102030Z '@5 +1 day'
#### relative
d() { for s; do echo "$s: $(date -d "$s" '+%F %T' 2>&1)"; done; }
d '2024-01-31 +1 month' '2024-03-31 -1 month' '2024-02-29 +1 year' '2024-01-01 - 1 day' '2024-01-01 +2 weeks' '2024-01-01 3 days ago' '2024-01-01 +1 month -1 day' '2024-01-01 next month' '2024-01-01 last year' '2024-01-01 yesterday' '2024-01-01 tomorrow' '2024-01-01 fortnight' '2024-01-01+1day' '2024-01-01 +90 minutes' '2024-01-01 1 year 2 months ago' '2024-01-01 +36 hours' '2024-01-01 day' '2024-01-01 -0 days' '2024-01-01 +-3 days' '20240101 +1 day'
d '2024-01-01 10:00 +1 hour' '2024-01-01 10:00:00 + 30 minutes' '2024-01-01 10:00 UTC +1 hour' '2024-01-01 10:00 1 hour' '2024-01-01T10:00:00Z +1 day' '2024-01-01T10:00:00Z - 5 min' '2024-01-01 10:00 2 hours ago' '2024-01-01 10:00:00 -1 day' '2024-01-01 next friday' '2024-01-01 monday' '1970-01-01 UTC + 1700000000 seconds' '2024-01-01 1.5 seconds' '2024-01-01 1.5 days' '2024-01-01 noon' '2024-01-01 (note) 5 secs'
TZ=America/New_York d '2024-03-09 12:00 1 day' '2024-03-09 12:00 24 hours' '2024-03-10 02:30' '2024-11-03 01:30' '2024-07-01 12:00 UTC' '2024-07-01 12:00 EDT'
#### from-today
days() { for s; do echo "$s: $(( ($(date -d "$(date -d "$s" +%F)" +%s) - $(date -d "$(date +%F)" +%s)) / 86400 ))"; done; }
days now today yesterday tomorrow '3 days ago' '+1 week' 'last week' '-2 days' '' 10:30 'yesterday 23:59' 'tomorrow 9am' '0 days ago' 'this week'
for s in monday 'next fri' 'last Sunday' 'this tuesday' 'last monday -1 week' 'third wed'; do date -d "$s" '+%a %T'; done; date -d '' +%T; date -d 'today 0' +%T; date -d 'Jan 5' +%m-%d
