@echo off
rem Runs the daemon with table.toml and the games with games.toml, and starts either again when it ends.
cd /d "%~dp0"
if "%~1"=="daemon" goto daemon
start "Tabletide daemon" /min cmd /c exhibit.cmd daemon

:games
tabletide.exe play --exhibit --settings games.toml
timeout /t 2 /nobreak >nul
goto games

:daemon
tabletide.exe serve --config table.toml
timeout /t 2 /nobreak >nul
goto daemon
