<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE language>
<language name="Lanescope CUDA" section="Sources" version="1" kateversion="5.79" extensions="*.cu;*.cuh">
  <highlighting>
    <list name="qualifiers">
      <item>__global__</item><item>__device__</item><item>__host__</item><item>__shared__</item>
      <item>__constant__</item><item>__managed__</item><item>__restrict__</item><item>__forceinline__</item>
      <item>__noinline__</item><item>__launch_bounds__</item><item>__grid_constant__</item>
      <item>__cluster_dims__</item><item>__align__</item>
    </list>
    <list name="variables">
      <item>threadIdx</item><item>blockIdx</item><item>blockDim</item><item>gridDim</item><item>warpSize</item>
    </list>
    <contexts>
      <context name="Normal" attribute="Normal" lineEndContext="#stay">
        <keyword attribute="Qualifier" String="qualifiers"/>
        <keyword attribute="Built-in" String="variables"/>
        <RegExpr attribute="Type" String="\b(?:dim3|half2?|__half2?|__nv_bfloat162?|(?:u?(?:char|short|int|long|longlong)|float|double)[1-4])\b"/>
        <RegExpr attribute="Intrinsic" String="\b(?:__\w+|atomic[A-Z]\w*)(?=\s*\()"/>
        <StringDetect attribute="Qualifier" String="&lt;&lt;&lt;"/>
        <IncludeRules context="##ISO C++"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Normal" defStyleNum="dsNormal"/>
      <itemData name="Qualifier" defStyleNum="dsKeyword"/>
      <itemData name="Built-in" defStyleNum="dsBuiltIn"/>
      <itemData name="Type" defStyleNum="dsDataType"/>
      <itemData name="Intrinsic" defStyleNum="dsFunction"/>
    </itemDatas>
  </highlighting>
  <general><keywords casesensitive="1"/></general>
</language>
