function love.conf(settings)
  settings.window.width, settings.window.height = 160, 120
end
