"""ASP.NET Core: controllers, minimal APIs, Razor, Blazor, clients and Entity Framework."""
