<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en"><siteinfo><dbname>noteswiki</dbname><case>first-letter</case><namespaces><namespace key="1">Talk</namespace><namespace key="2">Category</namespace></namespaces></siteinfo>
<page><title>Money</title><ns>0</ns><revision><text>A [[bank]] gives a [[loan]] at an [[interest rate]].</text></revision></page>
<page><title>Credit</title><ns>0</ns><revision><text>A [[bank]] and [[Lending|lending]], by [[interest rate|rates]], make [[debt]].</text></revision></page>
<page><title>Debt</title><ns>0</ns><revision><text>A [[loan]] from a [[bank]] is owed in [[money]].</text></revision></page>
<page><title>Inflation</title><ns>0</ns><revision><text>It moves the [[interest rate]] and shrinks [[debt]] and [[money]].</text></revision></page>
<page><title>Flood</title><ns>0</ns><revision><text>A [[river]] breaks its [[Bank (geography)|bank]] or its [[levee]] after [[rain]].</text></revision></page>
<page><title>Erosion</title><ns>0</ns><revision><text>A [[river]] and the [[rain]] wear [[soil]] from the [[Bank (geography)|bank]].</text></revision></page>
<page><title>Bank</title><ns>0</ns><revision><text>It keeps [[money]], and fears [[inflation]].</text></revision></page>
<page><title>Loan</title><ns>0</ns><revision><text>A kind of [[debt]].</text></revision></page>
<page><title>River</title><ns>0</ns><revision><text>It can [[flood]] a [[farm]], over a [[levee]].</text></revision></page>
<page><title>Farm</title><ns>0</ns><revision><text>It needs [[soil]], [[rain]] and a [[loan]].</text></revision></page>
<page><title>Turbine</title><ns>0</ns><revision><text>It feeds the [[power grid]] from [[wind]] or the [[tide]].</text></revision></page>
<page><title>Electricity</title><ns>0</ns><revision><text>A [[turbine]] in the [[wind]] sends it to the [[power grid]].</text></revision></page>
<page><title>Lending</title><ns>0</ns><redirect title="Loan" /><revision><text>&gt;Loan</text></revision></page>
</mediawiki>
