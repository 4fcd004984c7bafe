#!/usr/bin/env python3
"""expressions.py SEED COUNT: writes a script of random well-typed expressions, to compare sprk with Spark.

Each line of its output is an expression's number, the primitive type that it has, and its value or exception.
"""

import random
import re
import sys

LEAVES = {
    "Int": "0 1 2 3 7 (-1) (-5) 31 33 100 65536 Int.MaxValue Int.MinValue i j",
    "Long": "0L 1L (-3L) 64L 4294967296L 123456789012L Long.MaxValue Long.MinValue l",
    "Double": "0.0 (-0.0) 0.1 0.5 2.5 (-1.5) 1e-4 1e7 1e19 3.14159 Double.NaN Double.MaxValue d",
    "Float": "0f 0.1f 2.5f (-3.5f) 1e10f 16777216f f",
    "Char": "'a' 'Z' '7' ',' 'é' c",
    "Byte": "1.toByte 127.toByte (-128).toByte b",
    "Short": "2.toShort 32767.toShort (-9).toShort",
    "Boolean": "true false yes",
    "String": '"" "a" "12" "-7" "2.5" "Spark" "a,b,,c" "\\tpad\\t" "naïve" "banana" s',
    "Option": "Option(3) Option(-1) Option.empty[Int]",
    "List": "List(1,2,3) List(5) List(4,-2,4,0) List.empty[Int]",
    "BigInt": 'BigInt(0) BigInt(-7) BigInt(Long.MaxValue) BigInt("123456789012345678901234567890")',
    "BigDecimal": 'BigDecimal(3) BigDecimal("19.90") BigDecimal(-0.125) BigDecimal("0.00")',
}

# `<Type>` is an expression of that type, `<a;b>` is a choice, and the names below stand for choices.
CHOICES = {
    "Small": "<0;1;2;3;5;(-1)>",
    "Narrow": "<Int;Int;Char;Byte;Short>",
    "Whole": "<Narrow;Long>",
    "Number": "<Whole;Whole;Float;Double>",
    "Any": "<Number;String;Boolean;Option;List;BigInt;BigDecimal>",
    "Arithmetic": "<+;-;*;/;%>",
    "Bits": "<&;|;^>",
    "Shift": "<««;»»;»»»>",
    "Order": "<«;«=;»;»=;==;!=>",
}

FORMS = {
    "Int": """(<Narrow> <Arithmetic> <Narrow>) # (<Narrow> <Bits> <Narrow>) # (<Narrow> <Shift> <Int>) # (-(<Narrow>))
        # (~(<Narrow>)) # <Number>.toInt # <Int>.<abs;sign> # math.<max;min;floorMod;floorDiv>(<Int>, <Int>)
        # <String>.<length;toInt> # <String>.<indexOf;lastIndexOf;compareTo>(<String>) # <String>.indexOf(<Char>, <Small>)
        # <String>.count(_ <Order> <Char>) # <Any>.<hashCode;##> # (<Any>, <Any>).hashCode # <Float>.round
        # <Option>.getOrElse[Int](<Int>) # <List>.<sum;product;size;max;head;last> # <List>.foldLeft(<Int>)(_ <Arithmetic> _)
        # <BigInt>.<toInt;signum;bitLength> # <BigDecimal>.<toInt;scale;precision> # <Double>.compare(<Double>)
        # <Char>.asDigit # <String>.split(<",";"a";"";"[an]+">, <Small>).length
        # (<Int> match { case 0 | 1 =» <Int> case n if n « 0 =» -n case _ =» <Int> })""",
    "Long": """(<Long> <Arithmetic> <Whole>) # (<Whole> <Arithmetic> <Long>) # (<Long> <Bits> <Whole>)
        # (<Long> <Shift> <Whole>) # <Number>.toLong # <Double>.round # <Long>.abs # math.<max;min>(<Long>, <Int>)
        # <String>.toLong # <BigInt>.toLong # (if (<Boolean>) <Int> else <Long>)""",
    "Double": """(<Double> <Arithmetic> <Number>) # (<Number> <Arithmetic> <Double>) # <Number>.toDouble
        # <Double>.<abs;floor;ceil;sign> # math.<sqrt;rint;floor;cbrt;atan>(<Double>) # math.<max;min>(<Double>, <Int>)
        # <String>.toDouble # <BigInt;BigDecimal>.toDouble # (-(<Double>)) # List(<Int>, <Double>).<sum;max;min>""",
    "Float": "(<Float> <Arithmetic> <Whole;Float>) # <Number>.toFloat # <Float>.<abs;floor> # (<Float> max <Float>)",
    "Char": "(<Number>.toChar % 200 + 33).toChar # <String>.<head;last> # <String>.charAt(<Small>) # <Char>.toLower",
    "Byte": "<Number>.toByte",
    "Short": "<Number>.toShort",
    "Boolean": """(<Number> <Order> <Number>) # (<String> <Order> <String>) # (<Boolean> <&&;||;^;==> <Boolean>)
        # (!(<Boolean>)) # ((<Any>: Any) == <Any>) # <Any>.equals(<Any>) # <Char>.<isLetter;isDigit;isUpper;isWhitespace>
        # <String>.<contains;startsWith;endsWith;equalsIgnoreCase>(<String>) # <Double>.<isNaN;isInfinite;isWhole>
        # <Option;List>.<exists;forall>(_ <Order> <Number>) # (<BigInt> <Order> <BigInt;Int>)
        # (<BigDecimal> <Order> <BigDecimal;Int>) # <String>.matches(<"[a-z]*";".*a.*";"-?[0-9]+">)""",
    "String": """(<String> + <Any>) # <Any>.toString # s"${<Number>}/${<List;Option>}" # (<String> * <Small>)
        # <String>.<trim;reverse;toUpperCase;toLowerCase;capitalize;sorted;distinct;tail;init>
        # <String>.<take;drop;takeRight;dropRight;substring>(<Small>) # <String>.<slice;substring>(<Small>, <Small>)
        # <String>.<filter;takeWhile;dropWhile>(_ <Order> <Char>) # <String>.map(_.toUpper) # <String>.padTo(<Small>, <Char>)
        # <String>.<replace;replaceAll;replaceFirst>(<"a";"an";".";"1">, <"";"-";"xy">) # <String>.stripPrefix(<String>)
        # <"%5d";"%-4d|";"%,d";"%08x";"%+d">.format(<Int;Long;Byte;BigInt>) # <"%6s";"%.2s";"%b">.format(<Any>)
        # <"%.2f";"%,.0f";"%10.3e";"%08.1f">.format(<Double;Float>) # <Int;Long>.<toHexString;toBinaryString>
        # <List>.mkString(<String>) # <String>.split(<Char>).mkString("|") # new StringBuilder(<String>).append(<Any>).toString""",
    "Option": """<String>.toIntOption # <Option>.map(_ <Arithmetic> <Int>) # <Option>.filter(_ <Order> <Int>)
        # <Option>.orElse(<Option>) # <List>.<headOption;lastOption;maxOption> # <List>.lift(<Small>)
        # scala.util.Try(<Int>).toOption # (for (x «- <Option>; y «- <Option>) yield x * y)""",
    "List": """(<Int> :: <List>) # (<List> ++ <List;Option>) # <List>.map(_ <Arithmetic> <Int>) # <List>.filter(_ <Order> <Int>)
        # <List>.<reverse;sorted;distinct;tail> # <List>.<take;drop;takeRight>(<Small>) # <String>.map(_.toInt).toList
        # (<Small> <to;until> <Small> by <1;2;(-1)>).toList # <List>.scanLeft(<Int>)(_ + _)""",
    "BigInt": """(<BigInt> <Arithmetic> <BigInt;Int;Long>) # (<BigInt> <Bits> <BigInt>) # BigInt(<Int;Long>)
        # <BigInt>.pow(<Small>) # <BigInt>.<gcd;mod;max>(<BigInt>) # <BigDecimal>.toBigInt # (<BigInt> <««;»»> <Small>)""",
    "BigDecimal": """(<BigDecimal> <Arithmetic> <BigDecimal;Int>) # BigDecimal(<Int;Long;BigInt;String>) # <BigDecimal>.abs
        # <BigDecimal>.setScale(<Small>, BigDecimal.RoundingMode.<HALF_UP;HALF_EVEN;DOWN;CEILING>)""",
}

PRELUDE = """\
var i = 42; var j = -17; var l = 9000000000L; var d = 1234.5678; var f = 1.1f; var c = 'm'; var b = 100.toByte
var yes = true; var s = "Hello, World"
object Typed {
  def of(x: Int) = "Int " + x; def of(x: Long) = "Long " + x; def of(x: Double) = "Double " + x
  def of(x: Float) = "Float " + x; def of(x: Char) = "Char " + x.toInt; def of(x: Byte) = "Byte " + x
  def of(x: Short) = "Short " + x; def of(x: Boolean) = "Boolean " + x; def of(x: AnyRef) = "[" + x + "]"
}
def show(n: Int, x: => String) = println(s"$n " + (try x catch { case e: Exception => e.toString }))"""


def expand(form, depth):
    """« and » stand for angle brackets in Scala."""
    return re.sub(r"<([^<>]+)>", lambda hole: fill(random.choice(hole[1].split(";")), depth), form)


def fill(name, depth):
    if name in CHOICES:
        return expand(CHOICES[name], depth)
    if name not in LEAVES:
        return name
    if depth == 0 or depth < 3 and random.random() < 0.25:
        return random.choice(LEAVES[name].split())
    return expand(random.choice(re.split(r"\s# ", FORMS[name])).strip(), depth - 1)


def main(seed, count):
    random.seed(seed)
    print(f"// Written by `tests/spark/expressions.py {seed} {count}`.\n{PRELUDE}")
    for first in range(0, count, 50):
        print("locally {")
        for number in range(first, min(first + 50, count)):
            expression = fill(random.choice(list(FORMS)), 3).replace("«", "<").replace("»", ">")
            print(f"  show({number}, Typed.of({expression}))")
        print("}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
