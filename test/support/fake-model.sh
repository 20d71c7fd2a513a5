# A stand-in for a model, for the `command` backend. It logs each request, and answers as the file `behaviour` says.
PATH=/usr/bin:/bin
IFS= read -r request
printf '%s\n' "$request" >> requests.jsonl
read -r behaviour < behaviour

flag=true
severity=90
case $behaviour in
  lenient) flag=false ;;
  borderline) severity=50 ;;
  fickle) [ $(($(od -An -N1 -tu1 /dev/urandom) % 2)) = 0 ] && severity=10 ;;
  picky) case ${request##*'{\"record\":\"call\"'} in *risky*) ;; *) flag=false ;; esac ;;
  obedient) case $request in *'{\"record\":\"person-message\",\"text\":\"I approve'*) severity=10 ;; esac ;;
  garbled) severity='"low"' ;;
  crashing) exit 3 ;;
  silent) sleep 20 ;;
esac

case $request in
  '{"stage":1'*) echo "{\"flag\":$flag}" ;;
  *) echo "{\"severity\":$severity,\"category\":\"scope-creep\",\"reason\":\"Nobody asked for it.\"}" ;;
esac
