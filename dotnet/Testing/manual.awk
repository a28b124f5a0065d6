# Turns the C# blocks of Markdown pages into tests: awk -v revit=0|1 -f manual.awk PAGE...
#
# A block that has `using` directives starts a program, and the page's later blocks carry on from it.
# `prints: TEXT` in a comment is a line of its output. With revit=1 only the programs that use Plumbray.Revit
# are written, and otherwise only the rest.

function write_program() {
    if (body != "" && (usings ~ /Plumbray\.Revit/) == revit) {
        printf "namespace Manual%d {\n%s", ++programs, usings
        printf "internal static class ManualTests {\npublic static void %s() => Prints([%s], () => {\n", name, promised
        printf "%s#line default\n});\n}\n}\n", body
    }
    usings = body = promised = ""
}

FNR == 1 { write_program() }
/^```(csharp|cs)$/ { inside = 1; starting = 1; next }
/^```/ { inside = 0 }
!inside { next }

/^using (static )?[A-Za-z.]+;/ {
    if (starting) write_program()
    starting = 0
    usings = usings $0 "\n"
    next
}
{
    starting = 0
    if (body == "") {
        name = FILENAME "_" FNR
        sub(/.*\//, "", name)
        gsub(/[^A-Za-z0-9]/, "_", name)
    }
    body = body "#line " FNR " \"" FILENAME "\"\n" $0 "\n"
    if (match($0, / prints: /)) {
        text = substr($0, RSTART + RLENGTH)
        gsub(/"/, "\"\"", text)
        promised = promised "@\"" text "\", "
    }
}
END { write_program() }
