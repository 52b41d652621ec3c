# Downloads the pinned uv for Windows, checks its hash, and saves the program as $Destination.
param([Parameter(Mandatory)][string]$Destination)

$ErrorActionPreference = 'Stop'
# Drawing the progress bar makes a download many times slower.
$ProgressPreference = 'SilentlyContinue'
# Started from PowerShell 7, Windows PowerShell would look for its commands among that one's.
$env:PSModulePath = Join-Path $PSHOME 'Modules'

$pins = Get-Content -LiteralPath (Join-Path $PSScriptRoot 'uv.txt')
$system, $hash, $path = -split ($pins -match '^Windows ')[0]
$server = if ($env:SEAMLINE_UV_MIRROR) { $env:SEAMLINE_UV_MIRROR } else { 'https://files.pythonhosted.org' }

try {
    [Console]::Error.WriteLine('Downloading uv...')
    [Net.ServicePointManager]::SecurityProtocol = [Net.SecurityProtocolType]::Tls12
    $response = Invoke-WebRequest -UseBasicParsing -TimeoutSec 300 -Uri "$server/$path"
    $wheel = [IO.MemoryStream]::new($response.RawContentStream.ToArray())
    if ((Get-FileHash -Algorithm SHA256 -InputStream $wheel).Hash -ne $hash) {
        throw 'The download of uv does not have the expected hash, so it was not run.'
    }
    Add-Type -AssemblyName System.IO.Compression, System.IO.Compression.FileSystem
    $entry = [IO.Compression.ZipArchive]::new($wheel).Entries | Where-Object Name -eq 'uv.exe'
    [void][IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($Destination))
    [IO.Compression.ZipFileExtensions]::ExtractToFile($entry, "$Destination.part", $true)
    [IO.File]::Move("$Destination.part", $Destination)
} catch {
    [Console]::Error.WriteLine("seamline: $_")
    exit 1
}
