-- A square that the arrow keys move. With the argument "faulty", it crashes on going left.

local square = { x = 80, y = 60 }
local faulty = false

local function axis(less, more)
  return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

local function move(seconds)
  local dx, dy = axis("left", "right"), axis("up", "down")
  if dx < 0 and faulty then
    square.sprite.flipped = true -- HERE
  end
  square.x = (square.x + 120 * dx * seconds) % love.graphics.getWidth()
  square.y = (square.y + 120 * dy * seconds) % love.graphics.getHeight()
end

function love.load(arguments)
  faulty = arguments[1] == "faulty"
end

function love.update(seconds)
  move(seconds)
end

function love.draw()
  love.graphics.rectangle("fill", square.x, square.y, 12, 12)
end
