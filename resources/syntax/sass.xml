<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE language>
<!-- One instruction a line, as profiles store it: a predicate, an opcode with its modifiers, then the operands.
     PTX has the same form. -->
<language name="Lanescope SASS" section="Assembler" version="1" kateversion="5.79" extensions="">
  <highlighting>
    <contexts>
      <context name="Opcode" attribute="Normal" lineEndContext="#stay">
        <RegExpr attribute="Predicate" String="@!?(?:U?P[0-9T]|%p\d+)"/>
        <RegExpr attribute="Modifier" String="[.$].*"/>
        <RegExpr attribute="Control flow" context="Modifiers" String="(?:BRA|BRXU?|JMP|JMXU?|CALL|RET|EXIT|BREAK|BSSY|BSYNC|BAR|WARPSYNC|YIELD|bra|brx|call|ret|exit|bar|barrier)\b"/>
        <DetectIdentifier attribute="Opcode" context="Modifiers"/>
      </context>
      <context name="Modifiers" attribute="Modifier" lineEndContext="#pop">
        <DetectSpaces attribute="Normal" context="#pop!Operands"/>
      </context>
      <context name="Operands" attribute="Normal" lineEndContext="#pop">
        <RegExpr attribute="Modifier" String="//.*"/>
        <RegExpr attribute="Predicate" String="!?(?:\bU?P[0-9T]|%p\d+)\b"/>
        <RegExpr attribute="Special register" String="(?:\bSR\w+|%[a-z]{3,}\b)(?:\.\w+)?"/>
        <RegExpr attribute="Register" String="\b(?:U?R(?:\d+|Z)|B\d+)\b"/>
        <RegExpr attribute="Modifier" String="\.\w+"/>
        <RegExpr attribute="Number" String="-?\b(?:0x[0-9a-f]+|\d+(?:\.\d+)?(?:e[-+]\d+)?)\b"/>
        <DetectIdentifier/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Normal" defStyleNum="dsNormal"/>
      <itemData name="Opcode" defStyleNum="dsKeyword"/>
      <itemData name="Control flow" defStyleNum="dsBuiltIn"/>
      <itemData name="Modifier" defStyleNum="dsComment"/>
      <itemData name="Predicate" defStyleNum="dsDataType"/>
      <itemData name="Register" defStyleNum="dsNormal"/>
      <itemData name="Special register" defStyleNum="dsFunction"/>
      <itemData name="Number" defStyleNum="dsDecVal"/>
    </itemDatas>
  </highlighting>
</language>
