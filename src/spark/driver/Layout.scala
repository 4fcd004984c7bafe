package org.apache.spark.sprk

import scala.reflect.internal.Flags
import scala.tools.nsc.Global

object Layout {
  val Definitions = "$sprk"
  val Script = "$script"
  val Run = "run"
}

/**
 * Lays a script out as a program.
 *
 * Its statements become the body of one method, so that a closure takes along just the values that it uses. The classes
 * and methods that use none of those values move to an object, because Spark SQL cannot encode a local class.
 */
class Layout[G <: Global](val global: G) {
  import global._

  def program(statements: List[Tree], parse: String => List[Tree]): Tree = {
    val moved = movable(statements)
    val definitions = statements.filter(moved).map {
      case clause: Import => clause.duplicate
      case definition => public(definition)
    }
    // An import in its place gives a moved definition the precedence that it had.
    val body = statements.flatMap {
      case definition: MemberDef if moved(definition) => parse(s"import ${Layout.Definitions}.`${definition.name.decoded}`")
      case other => List(public(other))
    }
    val run = q"def ${TermName(Layout.Run)}(): Unit = ${nest(parse("val sc = org.apache.spark.sprk.Prelude.context") ++ body)}"
    val objects = List(
      q"object ${TermName(Layout.Definitions)} { ..$definitions }",
      q"object ${TermName(Layout.Script)} { ..${parse(s"import ${Layout.Definitions}._") :+ run} }")
    PackageDef(Ident(nme.EMPTY_PACKAGE_NAME), parse(Prelude.Imports) ++ objects)
  }

  def isProgram(definition: ImplDef): Boolean = {
    val isApp = definition.impl.parents.exists {
      case parent: RefTree => parent.name.toString == "App" && definition.isInstanceOf[ModuleDef]
      case _ => false
    }
    isApp || definition.impl.body.exists {
      case DefDef(_, TermName("main"), _, List(List(_)), _, body) => body.nonEmpty
      case _ => false
    }
  }

  /** The definitions and imports that need nothing from the statements that stay. */
  private def movable(statements: List[Tree]): Set[Tree] = {
    val defined = statements.collect { case definition: MemberDef => definition.name }
    val repeated = defined.diff(defined.distinct).map(_.toString).toSet
    val needs = statements.map(statement => statement -> (freeNames(statement) ++ nameOf(statement))).toMap

    def settle(moved: List[Tree]): Set[Tree] = {
      val staying = statements.filterNot(moved.toSet)
      val local = staying.flatMap(nameOf).toSet ++ repeated + "sc"
      // What an implicit or an import offers is used without being named.
      val hidden = staying.find {
        case definition: MemberDef => definition.mods.isImplicit
        case other => other.isInstanceOf[Import]
      }
      val unaffected = statements.takeWhile(statement => !hidden.contains(statement)).toSet
      val kept = moved.filter(tree => !needs(tree).exists(local) && (unaffected(tree) || isPlain(tree)))
      if (kept.size == moved.size) kept.toSet else settle(kept)
    }
    settle(statements.filter {
      // As in spark-shell, a task gets its own copy of an object's variables.
      case module: ModuleDef => isProgram(module) || !module.impl.body.exists(isVariable)
      case _: ClassDef | _: DefDef | _: TypeDef | _: Import => true
      case _ => false
    })
  }

  private def nameOf(tree: Tree): Option[String] = Some(tree).collect { case member: MemberDef => member.name.toString }

  private def isVariable(tree: Tree) = tree match {
    case field: ValDef => field.mods.isMutable
    case _ => false
  }

  /** An import, or a class that has only the fields of its constructor. */
  private def isPlain(tree: Tree) = tree match {
    case definition: ImplDef => definition.impl.body.forall {
      case member: ValOrDefDef => member.mods.isParamAccessor || nme.isConstructorName(member.name)
      case other => other.isEmpty
    }
    case other => other.isInstanceOf[Import]
  }

  private def freeNames(tree: Tree): Set[String] = {
    val bound = tree match {
      case CaseDef(pattern, _, _) => pattern.collect { case Bind(name, _) => name.toString }
      case _ => tree.children.flatMap(nameOf)
    }
    val own = Some(tree).collect { case Ident(name) => name.toString }
    tree.children.flatMap(freeNames).toSet ++ own -- bound
  }

  /** A definition starts an inner block if its name has had another meaning in this one. */
  private def nest(statements: List[Tree]): Tree = {
    var (defined, used, blocks) = (Set.empty[Name], Set.empty[String], List(List.empty[Tree]))
    for (statement <- statements) {
      statement match {
        case definition: MemberDef =>
          if (defined(definition.name) || used(definition.name.toString)) {
            blocks ::= Nil
            defined = Set.empty
            used = Set.empty
          }
          defined += definition.name
        case _ => ()
      }
      // Methods and classes may refer to those that follow.
      if (!statement.isInstanceOf[DefDef] && !statement.isInstanceOf[ImplDef]) used ++= freeNames(statement)
      blocks = (statement :: blocks.head) :: blocks.tail
    }
    blocks.foldLeft[Tree](q"()")((inner, block) => Block(block.reverse, inner))
  }

  /** spark-shell takes modifiers that mean nothing in a script. */
  private def public(tree: Tree): Tree = {
    def open(mods: Modifiers) = mods &~ (Flags.PRIVATE | Flags.PROTECTED | Flags.LOCAL)
    tree match {
      case value: ValDef => copyValDef(value)(mods = open(value.mods) &~ Flags.FINAL)
      case method: DefDef => copyDefDef(method)(mods = open(method.mods))
      case template: ClassDef => copyClassDef(template)(mods = open(template.mods))
      case module: ModuleDef => copyModuleDef(module)(mods = open(module.mods))
      case other => other
    }
  }
}
