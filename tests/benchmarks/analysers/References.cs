// Prints each name that Roslyn resolves in a checkout, as a JSON row for score.py.
// Arguments: the checkout, then the assemblies of the framework.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = args[0];
var framework = args.Skip(1).Select(path => (MetadataReference)MetadataReference.CreateFromFile(path)).ToList();
var implicitUsings = CSharpSyntaxTree.ParseText(
    "global using System; global using System.Collections.Generic; global using System.IO; " +
    "global using System.Linq; global using System.Net.Http; global using System.Threading; " +
    "global using System.Threading.Tasks;");
var compiled = new Dictionary<string, CSharpCompilation>();

CSharpCompilation Compile(string project)
{
    if (compiled.TryGetValue(project, out var known)) return known;
    var folder = Path.GetDirectoryName(project);
    var direct = Regex.Matches(File.ReadAllText(project), "ProjectReference Include=\"(.*?)\"")
        .Select(match => Compile(Path.GetFullPath(match.Groups[1].Value.Replace('\\', '/'), folder)));
    var projects = direct
        .SelectMany(other => other.References.OfType<CompilationReference>().Select(r => r.Compilation).Append(other))
        .Distinct().Select(other => (MetadataReference)other.ToMetadataReference());
    var trees = Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories)
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: path));
    return compiled[project] = CSharpCompilation.Create(
        Path.GetFileNameWithoutExtension(project), trees.Append(implicitUsings), framework.Concat(projects));
}

int LineOf(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;
string PathOf(Location location) => Path.GetRelativePath(root, location.SourceTree.FilePath);

foreach (var compilation in Directory.GetFiles(root, "*.csproj", SearchOption.AllDirectories).Select(Compile))
foreach (var tree in compilation.SyntaxTrees.Where(tree => tree != implicitUsings))
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var name in tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>())
    {
        var symbol = model.GetSymbolInfo(name).Symbol;
        if (symbol is null or INamespaceSymbol or IErrorTypeSymbol || name.IsVar) continue;
        if (symbol is IMethodSymbol { MethodKind: MethodKind.Constructor }) symbol = symbol.ContainingType;
        if (symbol is IMethodSymbol { ReducedFrom: not null } extension) symbol = extension.ReducedFrom;
        var home = symbol.OriginalDefinition.Locations.FirstOrDefault(location => location.IsInSource);
        if (symbol is ILocalSymbol or IParameterSymbol or ITypeParameterSymbol or IRangeVariableSymbol or ILabelSymbol
            || symbol.ContainingType is { IsAnonymousType: true } or { IsTupleType: true }) home = null;
        var at = name.GetLocation();
        Console.WriteLine(JsonSerializer.Serialize(new object[] {
            PathOf(at), LineOf(at), symbol.Name, home is null ? "" : PathOf(home), home is null ? 0 : LineOf(home)
        }));
    }
}
