" Colours for both syntaxes. Since no word is reserved, a keyword is one that a term follows.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'ludex'

syntax match ludexOperator /:-\|::\|==>\|<=\|[-+:]=\|[&|~]/
syntax match ludexNumber /\<\d\+\>/
syntax match ludexVariable /\<[A-Z_]\w*\|?[^ ();]\+/
syntax match ludexBuiltIn /\v<(role|init|true|does|next|legal|goal|terminal|sees|base|input|distinct|goto|display)>/
syntax match ludexKeyword /\v<(param|include|var|setup|require|phase|by|advice|hide|as|show|to|weight|of|when|in|mod|not|or|test|given|play|expect) @=( +(by|in|mod|to) [^:=])@!( +[-[:alnum:]_"~({])@=/
syntax match ludexKeyword /\v<(count|sum|min|max)\{@=/
syntax match ludexKeyword /\v<then( +[[:alnum:]~%]| *$)@=/
syntax match ludexComment /[%;].*/ contains=@Spell
syntax region ludexString start=/"/ end=/"\|$/ keepend skip=/\\./ contains=ludexEscape,ludexHole
syntax match ludexEscape /\\./ contained
syntax region ludexHole start=/{/ end=/}/ contained contains=ludexHole,ludexVariable,ludexNumber

highlight default link ludexOperator Operator
highlight default link ludexNumber Number
highlight default link ludexVariable Identifier
highlight default link ludexBuiltIn Type
highlight default link ludexKeyword Keyword
highlight default link ludexComment Comment
highlight default link ludexString String
highlight default link ludexEscape SpecialChar
highlight default link ludexHole Special
